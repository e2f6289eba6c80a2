import { Ajv2020, type ErrorObject, type Options } from 'ajv/dist/2020.js';

// An unknown keyword stays an error, since it is most likely a misspelt limit.
const OPTIONS: Options = {
  strictTypes: false,
  strictTuples: false,
  allowMatchingProperties: true,
  validateFormats: false,
  ownProperties: true,
  // In binary, 0.3 is no whole multiple of 0.1.
  multipleOfPrecision: 8,
  keywords: ['$anchor'],
};

/** All schemas share this instance, because it takes far longer to compile the rules for schemas than any one schema. */
const schemaChecker = new Ajv2020({ ...OPTIONS, code: { optimize: false } });

/** Returns a function that says where and why a value does not fit. Throws if the schema is malformed. */
export function compileSchema(
  schema: object,
  subject: 'Entry' | 'Move',
): (value: unknown) => string | undefined {
  const synchronous = { ...schema, $async: false };
  schemaChecker.validateSchema(synchronous, true);
  // An instance each, so that no schema's ids meet another's.
  const fits = new Ajv2020({ ...OPTIONS, validateSchema: false }).compile(synchronous);
  return (value) => (fits(value) ? undefined : subject + sentenceOf(fits.errors?.at(-1) as ErrorObject));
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
  return `${steps.join('')} ${message}${named === undefined ? '' : `: ${JSON.stringify(named)}`}.`;
}
