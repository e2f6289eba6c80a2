import { afterAll } from 'vitest';
import { removeStores } from './stores.js';

// Kept to the end, the stores would fill gigabytes, and PostgreSQL would keep vacuuming them.
afterAll(removeStores);
