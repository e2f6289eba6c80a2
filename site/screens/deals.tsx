import { useState } from 'preact/hooks';
import { api, apiList, untilAnswered } from '../lib/api.js';
import { explain } from '../lib/problems.js';
import { useMe } from '../lib/session.js';
import { toast } from '../lib/toast.js';
import type { Body, Card, Deal } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { capitalised, counted } from '../lib/words.js';
import { Act, Ask, type Fields } from '../parts/actions.js';
import { CardFace, CardsHeading, cardOptions, cardText, ELEMENTS } from '../parts/card.js';
import { Field, type Option, Select } from '../parts/fields.js';
import { Empty, Loaded, More, PlayerLink, useRows } from '../parts/page.js';

const RENEW_MS = 10_000;
const GONE = explain('unknown_deal', '');

function askedIn({ Price, Type, Element, Species, MinimumDamage }: Deal): string {
  if (Price !== null) return counted(Price, 'coin');
  return `any ${[Element, Species ?? Type, MinimumDamage && `of ${MinimumDamage} or more`].filter(Boolean).join(' ')}`;
}

function fits(card: Card, { Type, Element, Species, MinimumDamage }: Deal): boolean {
  return (
    card.Type === Type &&
    card.Element === (Element ?? card.Element) &&
    card.Species === (Species ?? card.Species) &&
    card.Damage >= (MinimumDamage ?? 0)
  );
}

export function Deals() {
  const rows = useRows();
  const data = useData(() => Promise.all([apiList('GET /tradings', rows), api('GET /cards')]), [rows], {
    everyMs: RENEW_MS,
  });
  const spare = data.value?.[1].filter(({ InDeck, Deal }) => !InDeck && !Deal) ?? [];
  return (
    <>
      <CardsHeading title="Deals" about="Sell or swap the cards that are not in your deck.">
        {spare.length > 0 && <Offer spare={spare} />}
      </CardsHeading>
      <Loaded data={data}>
        {([list]) => (
          <>
            {list.items.length === 0 && <Empty>No card is on offer.</Empty>}
            <ul class="deals">
              {list.items.map((deal) => (
                <li key={deal.Id} class="panel">
                  <CardFace card={deal.Card} />
                  <div class="stack tight">
                    <p>
                      <PlayerLink name={deal.Owner} /> asks
                    </p>
                    <b>{askedIn(deal)}</b>
                    <Take deal={deal} spare={spare} />
                  </div>
                </li>
              ))}
            </ul>
            <More list={list} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Take({ deal, spare }: { deal: Deal; spare: Card[] }) {
  const { Id: id, Price, CardToTrade } = deal;
  const fitting = spare.filter((card) => fits(card, deal));

  async function take({ Card }: Fields) {
    await untilAnswered((key) =>
      api('POST /tradings/{id}', { path: { id }, body: { Card, Price, CardToTrade }, key }),
    );
    toast(`${deal.Card.Name} is yours.`);
  }

  if (deal.Owner === useMe())
    return (
      <Act does={() => api('DELETE /tradings/{id}', { path: { id } })} done="Your offer is withdrawn.">
        Withdraw
      </Act>
    );
  if (Price !== null)
    return (
      <Ask
        label="Buy"
        title={`Buy ${cardText(deal.Card)} for ${askedIn(deal)}?`}
        will="A purchase cannot be undone."
        gone={GONE}
        does={take}
      />
    );
  if (fitting.length === 0) return <small>None of your spare cards fits.</small>;
  return (
    <Ask
      label="Swap"
      title={`Swap for ${cardText(deal.Card)}`}
      will="A swap cannot be undone."
      gone={GONE}
      does={take}
    >
      <Select label="Card to give" name="Card" options={cardOptions(fitting)} />
    </Ask>
  );
}

function offer({ Price, MinimumDamage = '0', ...rest }: Fields) {
  const asked = Price ? { Price: Number(Price) } : { MinimumDamage: Number(MinimumDamage) };
  return api('POST /tradings', { body: { ...rest, ...asked } as Body<'POST /tradings'> });
}

function Offer({ spare }: { spare: Card[] }) {
  const [type, setType] = useState('');
  const species = useData(() => api('GET /species'), [], { isFixed: true }).value ?? [];
  const anyOf = (values: string[]): Option[] => [
    ['', 'Any'],
    ...values.map((value): Option => [value, capitalised(value)]),
  ];
  return (
    <Ask
      label="Offer a card"
      title="Offer a card"
      submit="Offer"
      will="Anyone can then take it at once, until you withdraw it."
      does={offer}
      done="Your card is on offer."
    >
      <Select label="Your card" name="CardToTrade" options={cardOptions(spare)} />
      <Select
        label="In return for"
        name="Type"
        start={type}
        onValue={setType}
        options={[
          ['', 'Coins'],
          ['monster', 'A monster'],
          ['spell', 'A spell'],
        ]}
      />
      {type ? (
        <>
          <Field label="Least damage" name="MinimumDamage" type="number" min={0} step="any" />
          <Select label="Element" name="Element" options={anyOf(ELEMENTS)} />
          <Select
            label="Species"
            name="Species"
            options={anyOf(species.filter(({ Type }) => Type === type).map(({ Species }) => Species))}
          />
        </>
      ) : (
        <Field label="Price" name="Price" type="number" min={1} required />
      )}
    </Ask>
  );
}
