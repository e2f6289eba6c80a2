import { useState } from 'preact/hooks';
import { api, apiList, untilAnswered } from '../lib/api.js';
import { toast } from '../lib/toast.js';
import type { Answer, Card } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { counted, decimal, signed, when } from '../lib/words.js';
import { Act, Ask } from '../parts/actions.js';
import { CardRow, CardsHeading } from '../parts/card.js';
import { Figures } from '../parts/figures.js';
import { Loaded, More, Panel, useRows } from '../parts/page.js';
import { useServer } from '../parts/server.js';
import { Table } from '../parts/table.js';

type Transaction = Answer<'GET /transactions'>[number];

function storyOf({ Kind, CardsIn, CardsOut, With }: Transaction): string {
  const [got, gave] = [CardsIn[0]?.Name, CardsOut[0]?.Name];
  return {
    signup: 'Welcome coins',
    topup: 'Changed by the admin',
    daily: 'Daily coins',
    package: 'Bought a package',
    swap: `Swapped ${gave} for ${got} with ${With}`,
    sale: `Sold ${gave} to ${With}`,
    purchase: `Bought ${got} from ${With}`,
  }[Kind];
}

async function claimDaily() {
  const { Amount } = await untilAnswered((key) => api('POST /transactions/daily', { key }));
  toast(`You got ${counted(Amount, 'coin')}.`);
}

export function Shop() {
  const rows = useRows();
  const { DailyCoins } = useServer().Limits;
  const shop = useData(() => Promise.all([api('GET /shop'), api('GET /wallet')]));
  const ledger = useData(() => apiList('GET /transactions', rows), [rows]);
  const [bought, setBought] = useState<Card[]>();
  const buy = async () =>
    setBought(await untilAnswered((key) => api('POST /transactions/packages', { key })));

  return (
    <>
      <CardsHeading title="Shop" about="A package holds five cards." />
      <Panel>
        <Loaded data={shop}>
          {([{ Price, Packages }, { Coins }]) => (
            <>
              <Figures
                figures={{
                  'Your coins': decimal(Coins),
                  Price,
                  ...(Packages > 0 && { 'In stock': decimal(Packages) }),
                }}
              />
              <div class="row">
                <Ask
                  label="Buy a package"
                  opener="primary"
                  title={`Buy a package for ${counted(Price, 'coin')}?`}
                  submit="Buy"
                  will={`You have ${counted(Coins, 'coin')}. A purchase cannot be undone.`}
                  does={buy}
                  done="Five new cards are yours."
                />
                {DailyCoins > 0 && <Act does={claimDaily}>Claim today's {counted(DailyCoins, 'coin')}</Act>}
              </div>
            </>
          )}
        </Loaded>
      </Panel>
      {bought && (
        <Panel title="Your new cards" aside={<a href="#/cards">Choose your deck</a>}>
          <CardRow cards={bought} />
        </Panel>
      )}
      <Panel title="Your transactions">
        <Loaded data={ledger}>
          {(list) => (
            <>
              <Table
                label="Transactions"
                rows={list.items}
                keyOf={({ Id }) => Id}
                columns={[
                  ['What', storyOf, 'wide'],
                  ['When', ({ At }) => when(At), 'muted minor'],
                  ['Coins', ({ Coins }) => signed(Coins), 'number'],
                  ['Balance', ({ Balance }) => Balance, 'number'],
                ]}
              />
              <More list={list} />
            </>
          )}
        </Loaded>
      </Panel>
    </>
  );
}
