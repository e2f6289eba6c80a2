// What the admin can do to a tournament. Each action first says what it will do.
import { api } from '../../lib/api.js';
import type { Standing, Tournament } from '../../lib/types.js';
import { counted, when } from '../../lib/words.js';
import { Act, Ask } from '../../parts/actions.js';
import { roughly } from '../../parts/progress.js';
import { hasEnded, hasTable, isLadder, type OfTournament, takesEntries } from '../../parts/tournament.js';

export function Controls({ tournament }: OfTournament) {
  const { Name, Status, Stage, Ladder } = tournament;
  const path = { id: tournament.Id };
  const start = () => api('POST /tournaments/{id}/start', { path });
  const stops =
    Stage === 'rounds'
      ? 'Its running battles end, and no more are played.'
      : 'It takes no more entries, and never starts.';
  if (hasEnded(tournament)) return null;
  return (
    <>
      {Status === 'open' && (
        <Ask
          label="Start"
          title={`Start ${Ladder ? `the final of ${Name}` : Name}?`}
          will={<Starting tournament={tournament} />}
          does={start}
        />
      )}
      {Status === 'failed' && <Act does={start}>Try again</Act>}
      <Ask
        label="Cancel"
        title={`Cancel ${Name}?`}
        submit="Cancel it"
        look="danger"
        will={`${stops} ${hasTable(tournament) ? 'Its table so far can still be read. ' : ''}This cannot be undone.`}
        does={() => api('DELETE /tournaments/{id}', { path })}
      />
    </>
  );
}

function Starting({ tournament }: OfTournament) {
  const { Ladder, Players, Progress, ClosesAt, StartsAt } = tournament;
  const deadline = takesEntries(tournament) && (ClosesAt ?? StartsAt);
  const seconds = Progress?.FinalSeconds;
  return (
    <div class="stack tight">
      <p>
        It begins now, with {counted(Players, 'player')}. From then on, nobody can enter or change their
        entry, and the settings are fixed. This cannot be undone.
      </p>
      {Ladder && <p>The ladder stops, and its table is kept.</p>}
      {typeof seconds === 'number' && <p>At the pace so far, it will take {roughly(seconds)}.</p>}
      {deadline && <p class="warning">The players were told that they have until {when(deadline)}.</p>}
    </div>
  );
}

function effectOfRemoval(tournament: Tournament): string {
  if (hasEnded(tournament))
    return "They will rank last, and the others' results stay. This cannot be undone.";
  if (tournament.Stage === 'rounds')
    return 'They forfeit the matches still to come, and rank last. This cannot be undone.';
  const taken = isLadder(tournament)
    ? 'Their entry and its matches are taken out.'
    : 'Their entry is taken out.';
  return takesEntries(tournament)
    ? `${taken} They can enter again until the deadline, unless you ban them.`
    : taken;
}

export function Removal({
  tournament,
  player,
  out,
}: OfTournament & { player: string; out?: Standing['Out'] }) {
  const { Id: id, Name, Status } = tournament;
  if (out === 'removed' || Status === 'cancelled') return null;
  return (
    <Ask
      label="Remove"
      title={`Remove ${player}?`}
      look="danger"
      will={effectOfRemoval(tournament)}
      does={() => api('DELETE /tournaments/{id}/entry', { path: { id }, query: { player } })}
      done={`${player} is removed from ${Name}.`}
    />
  );
}
