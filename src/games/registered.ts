// One line a game. The server offers whatever is exported here.
export { mtcg } from './mtcg/index.js';
export { war } from './war/index.js';
