// Looks for the cause behind a failure, with a few more requests.
import type { Asked, Heard, Silence } from './exchange.js';
import type { CoursePath } from './paths.js';
import { gistOf, isAccepted, isRefused, type Probe, sameness } from './probe.js';
import { inWords } from './report.js';
import type { Unfulfilled } from './verdicts.js';

type Finding = Partial<Unfulfilled>;

const THROWN = 'Your handler has most likely thrown an exception';
const SEE_LOG = "Look at your server's log.";

const NO_SUCH_PATH = '/nothing/here';
/** Only reads are tried under other names, since they change nothing. */
const OTHER_NAMES: [CoursePath, string[]][] = [
  ['/cards', ['/card', '/stack']],
  ['/deck', ['/decks']],
  ['/stats', ['/stat']],
  ['/scoreboard', ['/score', '/scores', '/scoreboard', '/scoreboards']],
  ['/tradings', ['/trading', '/trades']],
];

export async function diagnose(probe: Probe, error: Unfulfilled): Promise<Finding> {
  const { silence, reply, demand } = error;
  const [request] = error.requests.flat();
  if (silence && request) {
    const found =
      (await findLostServer(probe, request)) ??
      (probe.hasNeverAnswered(request) && (await findRenamedRoutes(probe, request, silence)));
    return found || { hint: hintAt(silence, request) };
  }
  if (!reply) return {};
  if (reply.status === 401 && !demand && probe.hasNeverAcceptedToken(reply.request))
    return { demand: 'token' };
  const isCrash = reply.status >= 500 && reply.status !== 501;
  const found =
    probe.hasAlwaysAnswered(reply) &&
    ((await findRenamedRoutes(probe, reply.request, reply)) ??
      (!isCrash && (await findMissingRoute(probe, reply))));
  if (found) return { ...found, emptyAnswer: sameness(reply) };
  return isCrash ? { hint: `${THROWN}, as it does when a table is missing. ${SEE_LOG}` } : {};
}

async function findLostServer(probe: Probe, { route }: Asked): Promise<Finding | undefined> {
  const again = probe.safeToRepeat && (await probe.askAside(probe.safeToRepeat));
  if (!again || 'status' in again) return undefined;
  const stuck =
    route === '/battles'
      ? 'A server with one thread cannot take the second player while the first one waits. Give each connection a thread.'
      : 'Look for an exception that ended the loop which accepts connections, or for a lock that is never released.';
  return {
    isServerLost: true,
    problem: 'The server stopped answering here, even to a request that had worked before.',
    hint: again.cause === 'unreachable' ? `Your server has most likely crashed. ${SEE_LOG}` : stuck,
  };
}

function hintAt({ cause, isBlank }: Silence, { route }: Asked): string {
  if (!isBlank)
    return 'The answer is not whole HTTP. "When no answer comes" in docs/check.md lists the causes.';
  if (cause !== 'timeout') return `${THROWN}, or closed the socket too early. ${SEE_LOG}`;
  const other =
    route === '/battles'
      ? 'the lobby never woke a waiting player'
      : 'it still waits for more of the request than Content-Length announced';
  return `Your handler may have thrown an exception and left the socket open. ${SEE_LOG} Or it did not flush its answer, or ${other}.`;
}

function isAlike(one: Heard | Silence, other: Heard | Silence): boolean {
  const kindOf = (outcome: Heard | Silence) => ('cause' in outcome ? outcome.got : gistOf(outcome));
  return kindOf(one) === kindOf(other);
}

async function isAsForNoRoute(probe: Probe, request: Asked, outcome: Heard | Silence): Promise<boolean> {
  return isAlike(await probe.askAside({ ...request, path: NO_SUCH_PATH }), outcome);
}

/** If the request's route has another name, this finds all that have, so that the next run gets past them all. */
async function findRenamedRoutes(
  probe: Probe,
  request: Asked,
  outcome: Heard | Silence,
): Promise<Finding | undefined> {
  async function renaming([route, names]: (typeof OTHER_NAMES)[number]) {
    const read = probe.calls.get(request.player, route);
    if (route !== request.route && !isAlike(await probe.askAside(read), outcome)) return [];
    for (const own of names.filter((name) => name !== read.path)) {
      const answer = await probe.askAside({ ...read, path: own });
      if ('status' in answer && isAccepted(answer) && !isAlike(answer, outcome))
        return [{ route, called: read.path, own }];
    }
    return [];
  }
  const suspect = request.method === 'GET' && OTHER_NAMES.find(([route]) => route === request.route);
  if (!suspect || !(await isAsForNoRoute(probe, request, outcome))) return undefined;
  const renamed = await renaming(suspect);
  if (renamed.length === 0) return undefined;
  for (const other of OTHER_NAMES) if (other !== suspect) renamed.push(...(await renaming(other)));

  const flags = renamed.map(
    ({ route, called, own }) =>
      `--route ${(probe.target.ownPaths[route] ? route : called).slice(1)}=${own.slice(1)}`,
  );
  const [owns, calls] = [renamed.map(({ own }) => own), renamed.map(({ called }) => called)];
  return {
    lostRoutes: renamed.map(({ route }) => route),
    problem: `Your server has ${inWords(owns)}, but the check calls ${inWords(calls)}.`,
    hint: `If your copy of the course's script calls ${inWords(owns)} too, run the check with ${flags.join(' ')}.`,
  };
}

async function findMissingRoute(probe: Probe, reply: Heard): Promise<Finding | undefined> {
  const { request } = reply;
  const { method, path, route } = request;
  if (!(await isAsForNoRoute(probe, request, reply))) return undefined;
  // Some servers give one and the same refusal for everything.
  const isLikely = !isRefused(reply) || [404, 405].includes(reply.status);
  const flag = `--route ${route.replace(/^\/|\/\*$/g, '')}=YOURS`;
  return {
    lostRoutes: [method === 'GET' ? route : `${method} ${route}`],
    problem: isLikely ? `Your server seems to have no route for ${method} ${path}.` : undefined,
    hint: `A path that does not exist gets the same answer. If you have this route under another path, run the check with ${flag}.`,
  };
}
