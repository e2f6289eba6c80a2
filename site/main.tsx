import { render } from 'preact';
import { App } from './app.js';
import './styles/base.css';
import './styles/shell.css';
import './styles/controls.css';
import './styles/tables.css';
import './styles/tournaments.css';
import './styles/bots.css';
import './styles/cards.css';
import './styles/battles.css';
import './styles/board.css';

/** A near server answers between the clicks of a double click, so being busy does not stop the second. */
function dropRepeat(event: Event): void {
  if (!(event.target as Element).closest('button:not([data-repeats])')) return;
  event.preventDefault();
  event.stopPropagation();
}
addEventListener('click', (event) => event.detail > 1 && dropRepeat(event), true);
addEventListener('keydown', (event) => event.repeat && event.key === 'Enter' && dropRepeat(event), true);

render(<App />, document.body);
