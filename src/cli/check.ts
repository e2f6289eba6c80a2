import { Command } from 'commander';
import { EDITIONS } from '../check/editions.js';
import { ownPathsOf } from '../check/paths.js';
import { UserError } from '../lib/errors.js';
import { flag, listFlag, numberFlag, valuesOf } from './options.js';

const secondsUpTo = (max: number) => ({ min: 0.1, max, whole: false });

export const checkCommand = new Command('check')
  .description("try your own, empty Monster Trading Cards server with the course's calls; exit 1 if it fails")
  .argument('<url>', 'its address, such as http://localhost:10001')
  .addOption(
    flag('--edition <year>', "the edition of the course's script")
      .choices(Object.keys(EDITIONS).sort())
      .default('2024'),
  )
  .addOption(
    numberFlag('--timeout <seconds>', 'how long to wait for an answer', secondsUpTo(600)).default(10),
  )
  .addOption(listFlag('--route <course=yours>', "call your path in place of the course's, as in deck=decks"))
  .addOption(flag('--load', 'also measure reads and battles'))
  .addOption(
    numberFlag('--load-seconds <seconds>', 'how long --load measures each', secondsUpTo(60)).default(3),
  )
  .action(async (address: string, { edition, timeout, load, loadSeconds }, command: Command) => {
    const url = urlOf(address);
    if (!load && command.getOptionValueSource('loadSeconds') === 'cli')
      throw new UserError('--load-seconds needs --load.');
    const ownPaths = ownPathsOf(valuesOf(command, 'route', ','));
    const { checkServer } = await import('../check/check.js');
    const options = {
      edition,
      ownPaths,
      timeoutSeconds: timeout,
      loadSeconds: load ? loadSeconds : undefined,
    };
    if (!(await checkServer(url, options, console.log))) process.exitCode = 1;
  });

/** As for curl, `http://` may be left out. */
function urlOf(address: string): URL {
  const text = address.includes('://') ? address : `http://${address}`;
  // A bare number would be read as an IP address.
  const url = URL.canParse(text) && !/^\d+$/.test(address) ? new URL(text) : undefined;
  if (url?.protocol === 'https:')
    throw new UserError("The course's servers speak plain HTTP. Give an http:// address.");
  if (url?.protocol !== 'http:' || url.href !== `${url.origin}/`)
    throw new UserError(
      'The address must be a host and a port, and nothing more, such as http://localhost:10001.',
    );
  return url;
}
