import { api, apiList } from '../../lib/api.js';
import { useData } from '../../lib/use-data.js';
import { Ask, type Fields, Form } from '../../parts/actions.js';
import { cardText } from '../../parts/card.js';
import { Field } from '../../parts/fields.js';
import { Empty, Loaded, More, Panel, useRows } from '../../parts/page.js';
import { Table } from '../../parts/table.js';
import { AdminHeading } from './heading.js';

const PLACES = [1, 2, 3, 4, 5];

function addPackage(fields: Fields) {
  const body = PLACES.map((place) => ({
    Name: fields[`[${place - 1}].Name`] ?? '',
    Damage: Number(fields[`[${place - 1}].Damage`]),
  }));
  return api('POST /packages', { body });
}

export function Stock() {
  const rows = useRows();
  const packages = useData(() => apiList('GET /packages', rows), [rows]);
  return (
    <>
      <AdminHeading title="Stock" about="The shop sells the oldest package first." />
      <div class="halves">
        <Panel title="New package">
          <Form submit="Add package" does={addPackage} done="The package is for sale." empties>
            <p class="muted">A card's name gives its element and species, as in FireDragon or WaterSpell.</p>
            {PLACES.map((place) => (
              <div key={place} class="pair">
                <Field label={`Card ${place}`} name={`[${place - 1}].Name`} required />
                <Field
                  label={`Damage ${place}`}
                  name={`[${place - 1}].Damage`}
                  type="number"
                  min={0}
                  step="any"
                  required
                />
              </div>
            ))}
          </Form>
        </Panel>
        <Panel title="For sale">
          <Loaded data={packages}>
            {(list) =>
              list.items.length === 0 ? (
                <Empty>The shop is empty.</Empty>
              ) : (
                <>
                  <Table
                    label="Packages"
                    rows={list.items}
                    keyOf={({ Id }) => Id}
                    columns={[
                      ['Cards', ({ Cards }) => Cards.map(cardText).join(', '), 'wide'],
                      [
                        'Actions',
                        ({ Id: id }) => (
                          <Ask
                            label="Withdraw"
                            title="Withdraw this package?"
                            look="danger"
                            will="Its five cards are deleted. This cannot be undone."
                            does={() => api('DELETE /packages/{id}', { path: { id } })}
                            done="The package is withdrawn."
                          />
                        ),
                        'actions',
                      ],
                    ]}
                  />
                  <More list={list} />
                </>
              )
            }
          </Loaded>
        </Panel>
      </div>
    </>
  );
}
