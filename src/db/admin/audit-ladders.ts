/** As SQL on a row of `tournaments`: how many numbers a line of its table has. */
export const LINE_LENGTH = '(case format_version when 1 then 9 else 12 end)';

/** As SQL on a row of `tournaments`: whether its table is a ladder's. */
export const STANDS_AS_LADDER = '(ladder and rules_version is null)';

/** The audit's rules for ladders. */
export const LADDER_CHECKS = {
  'Ladders have played or queued each entry': `
    select format('%s counts %s pending entries, and has %s', public_id, pending, waiting) as breach
    from tournaments t, lateral (select count(queued) as waiting from tournament_entries where tournament_id = t.id) line
    where pending <> waiting
    union all
    select format('the entry of %s in %s is %s', (select username from players where id = e.player_id), public_id,
      case when ${STANDS_AS_LADDER} then 'neither in the table nor in line' else 'on a ladder that is gone' end)
    from tournaments t join tournament_entries e on e.tournament_id = t.id
      left join ladder_entries played using (tournament_id, player_id)
    where case when ${STANDS_AS_LADDER}
      then status <> 'cancelled' and queued is null and (e.deck, e.boost, e.entry) is distinct from (played.deck, played.boost, played.entry)
      else queued is not null or (slot is not null and not ladder) end
    union all
    select format('%s has no pending entry, but a match is missing', public_id)
    from tournaments t join ladder_entries own on own.tournament_id = t.id join ladder_entries rival on rival.tournament_id = t.id
    where status = 'open' and pending = 0 and rival.turn < own.turn and substr(own.outcomes, rival.slot + 1, 1) = '?'`,

  'Placements add up to a whole round robin': `
    with outcomes as materialized (
      select tournament_id, player_id, turn, rival - 1 as rival_slot, outcome, coalesce(won, 0) - coalesce(lost, 0) as lead,
        coalesce(score, 0) as score, coalesce(rivals_score, 0) as rivals_score
      from ladder_entries, unnest(string_to_array(outcomes, null), wins, losses, scores, rivals_scores)
        with ordinality cell (outcome, won, lost, score, rivals_score, rival)
      where outcome <> '-'),
    earned as (
      select tournament_id, player, count(*) as matches, sum(side.score) filter (where outcome <> '?') as score,
        sum(case when outcome in ('x', '?') then 0 else 1 + sign(side.lead) end) as halves
      from outcomes own join ladder_entries rival using (tournament_id),
        lateral (values (own.player_id, lead, score), (rival.player_id, -lead, rivals_score)) side (player, lead, score)
      where rival.slot = rival_slot and rival.turn < own.turn group by 1, 2),
    expected as (
      select tournament_id, player_id as player, count(*) over (partition by tournament_id) - 1 as rivals from ladder_entries),
    shown as (
      select id as tournament_id, line[2] as player, line[3] as halves, line[12] as score from (
        select id, array_agg(n order by place) as line from tournaments, unnest(lines) with ordinality numbers (n, place)
        where ${STANDS_AS_LADDER} group by id, (place - 1) / ${LINE_LENGTH}) lines)
    select format('%s has %s half points and a score of %s in %s, and %s of %s matches say %s and %s',
      (select username from players where id = player), shown.halves, shown.score,
      (select public_id from tournaments where id = tournament_id), coalesce(matches, 0), rivals, earned.halves, earned.score) as breach
    from expected left join earned using (tournament_id, player) full join shown using (tournament_id, player)
    where tournament_id in (select id from tournaments where ${STANDS_AS_LADDER}) and (rivals, shown.halves, shown.score)
      is distinct from (coalesce(matches, 0), coalesce(earned.halves, 0), coalesce(earned.score, 0))`,
};
