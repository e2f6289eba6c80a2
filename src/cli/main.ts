#!/usr/bin/env node
import { messageOf } from '../lib/errors.js';
import { printable } from '../lib/printable.js';
import { program } from './program.js';

// Compose files and CI set the variables that they have no value for to nothing.
for (const [name, value] of Object.entries(process.env)) {
  if (name.startsWith('MTCG_') && value === '') delete process.env[name];
}

// A reader such as `head` may leave early, and a server goes on without one.
process.stdout.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  console.error(`error: ${printable(messageOf(error).replaceAll('\n', ' '))}`);
  process.exit(1);
}
