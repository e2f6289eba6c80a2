const WHOSE = `(select username from players where id = player_id), (select public_id from tournaments where id = tournament_id)`;

/** The audit's rules for submissions, tries and references. */
export const SUBMISSION_CHECKS = {
  'Submissions count if they are the newest to have passed their trial': `
    select format('the bot of %s in %s is not its submission %s', ${WHOSE}, submission) as breach
    from tournament_entries e
    where bot_hash is not null and not (select deleted from players where id = player_id) and not exists (
      select from submissions s
      where (s.tournament_id, s.player_id, s.number, s.bot_hash) = (e.tournament_id, e.player_id, e.submission, e.bot_hash))
    union all
    select format('%s has passed a trial in %s with submission %s, and plays with %s', ${WHOSE}, number, submission)
    from tournament_entries e join submissions s using (tournament_id, player_id) join tournaments t on t.id = tournament_id
    where status = 'open' and passed and s.out is null and number > submission
      and (select language from bots where player_id = s.player_id and hash = s.bot_hash) = any(languages)`,

  'Trials, tries and matches against references are played, or have battles in the queue': `
    select format('%s waits in %s for the trial of submission %s, which is not queued', ${WHOSE}, number) as breach
    from submissions s where passed is null and not exists (
      select from side_matches m
      where (m.tournament_id, m.purpose, m.player_id) = (s.tournament_id, 'trial', s.player_id) and subject = number::text)
    union all
    select format('%s has an open match in %s with no battle to play', ${WHOSE}) from side_matches m
    where setup is not null and not exists (select from bot_battles where side_match = m.id and result is null)
    union all
    select format('%s in %s has a share of %s against %s, and its battles say %s', ${WHOSE}, share, subject, won)
    from side_matches, lateral (
      select sum((1 + repeats) * case when winner is null then 0.5 else (winner <> practice_seat)::int end) / sum(1 + repeats) as won
      from battles where id = any(battle_ids)) counted
    where purpose in ('ladder', 'rounds') and share is not null and (abs(share - won) < 1e-6) is not true`,

  'No submission and no try has outlasted its player': `
    select format('%s still has one in %s', ${WHOSE}) as breach from (
      select player_id, tournament_id from submissions
      union select player_id, tournament_id from suspended_entries
      union select player_id, tournament_id from side_matches where purpose in ('trial', 'try')) kept
    where (select deleted from players where id = player_id)`,
};
