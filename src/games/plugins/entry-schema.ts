import { Ajv2020, type ErrorObject } from 'ajv/dist/2020.js';

// An unknown keyword stays an error, since it is most likely a misspelt limit.
const ajv = new Ajv2020({
  strictTypes: false,
  strictTuples: false,
  allowMatchingProperties: true,
  validateFormats: false,
  ownProperties: true,
  addUsedSchema: false,
});

/** Returns a function that says where and why an entry does not fit. Throws if the schema is malformed. */
export function compileEntrySchema(schema: object): (entry: unknown) => string | undefined {
  const fits = ajv.compile({ ...schema, $async: false });
  return (entry) => (fits(entry) ? undefined : sentenceOf(fits.errors?.at(-1) as ErrorObject));
}

function sentenceOf({ instancePath, message, params }: ErrorObject): string {
  const steps = instancePath
    .split('/')
    .slice(1)
    .map((step) =>
      /^\d+$/.test(step) ? `[${step}]` : `.${step.replaceAll('~1', '/').replaceAll('~0', '~')}`,
    );
  const named =
    params.allowedValues ?? params.allowedValue ?? params.additionalProperty ?? params.unevaluatedProperty;
  return `Entry${steps.join('')} ${message}${named === undefined ? '' : `: ${JSON.stringify(named)}`}.`;
}
