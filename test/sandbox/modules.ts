import fc from 'fast-check';

const FUNCTIONS = 3;
const small = fc.integer({ min: 0, max: 9 });
const local = fc.integer({ min: 0, max: 2 });
const callee = fc.integer({ min: 0, max: FUNCTIONS - 1 });
/** Every loop and function counts itself here, which gives a floor for the meter's count. */
const STEP = '(global.set $steps (i32.add (global.get $steps) (i32.const 1)))';

const from = (parts, text) => fc.tuple(...parts).map((values) => text(...values));
const below = (limit, value) => `(i32.rem_u ${value} (i32.const ${limit}))`;

const { statements } = fc.letrec((tie) => {
  const [value, some] = [tie('value'), tie('statements')];
  // A label is named for its kind, so a jump takes the nearest such block. Each function has one of each around it.
  const label = fc.constantFrom('$block', '$loop');
  return {
    value: fc.oneof(
      { maxDepth: 3, depthIdentifier: 'code' },
      fc.oneof(
        from([fc.integer()], (n) => `(i32.const ${n})`),
        from([local], (n) => `(local.get ${n})`),
      ),
      from(
        [fc.constantFrom('add', 'mul', 'xor', 'lt_s', 'rotl', 'div_s'), value, value],
        (op, a, b) => `(i32.${op} ${a} ${b})`,
      ),
      from([value], (a) => `(i32.wrap_i64 (i64.mul (i64.const -81985529216486895) (i64.extend_i32_s ${a})))`),
      from([value], (a) => `(i32.trunc_sat_f64_s (f64.add (f64.const 1.5) (f64.convert_i32_s ${a})))`),
      from(
        [value],
        (a) =>
          `(i32x4.extract_lane 2 (i32x4.add (v128.const i32x4 11 3 2 11) (v128.load32_lane 2 (i32.const 8) (i32x4.splat ${a}))))`,
      ),
      from([value], (at) => `(i32.load offset=11 ${below(70_000, at)})`),
      from([value, value, value], (a, b, c) => `(select (result i32) ${a} ${b} ${c})`),
      from([value, value, value], (a, b, c) => `(if (result i32) ${a} (then ${b}) (else ${c}))`),
      from(
        [value, value],
        (a, b) => `(block (result i32) ${a} ${b} (block (param i32 i32) (result i32) (i32.sub)))`,
      ),
      from([callee, value], (f, a) => `(call $f${f} ${a})`),
      from([value, value], (f, a) => `(call_indirect (type $type) ${a} ${below(FUNCTIONS, f)})`),
      from([small], (pages) => `(memory.grow (i32.const ${pages}))`),
    ),
    statement: fc.oneof(
      { maxDepth: 3, depthIdentifier: 'code' },
      from([local, value], (n, a) => `(local.set ${n} ${a})`),
      from([value, value], (at, a) => `(i32.store ${below(65_000, at)} ${a})`),
      from([value, value], (a, size) => `(memory.fill (i32.const 40) ${a} ${below(999, size)})`),
      from([value, value], (at, size) => `(memory.copy ${below(999, at)} (i32.const 3) ${below(999, size)})`),
      from([some], (body) => `(block $block ${body})`),
      from(
        [some, local],
        (body, n) =>
          `(loop $loop ${STEP} ${body} (br_if $loop ${below(5, `(local.tee ${n} (i32.add (local.get ${n}) (i32.const 1)))`)}))`,
      ),
      from([value, some, some], (a, yes, no) => `(if ${a} (then ${yes}) (else ${no}))`),
      from([label, value], (to, a) => `(br_if ${to} ${a})`),
      from([label, label, value], (to, other, a) => `(br_table ${to} ${other} $block ${below(4, a)})`),
      from(
        [value, fc.constantFrom('return', 'throw $oops', 'return_call $f2'), value],
        (a, exit, b) => `(if ${a} (then (${exit} ${b})))`,
      ),
      from([some, some], (body, handler) => `(try (do ${body}) (catch $oops (local.set 1) ${handler}))`),
      from(
        [some, some, value],
        (body, handler, a) =>
          `(try $try (do ${body}) (catch_all ${handler} (if ${a} (then (rethrow $try)))))`,
      ),
      from([some], (body) => `(try (do ${body}) (delegate 0))`),
    ),
    statements: fc.array(tie('statement'), { minLength: 1, maxLength: 3 }).map((all) => all.join(' ')),
  };
});

/** A function may also end by a jump to its own label. */
const ending = fc.constantFrom(
  '(local.get 1)',
  '(br_if 0 (local.get 1) (local.get 2))',
  '(br_table 0 0 (local.get 2) (local.get 0))',
);

/** The text of a module that exports `run`, `steps` and `memory`. It may loop, recurse, throw or trap. */
export const modules = fc
  .array(fc.tuple(statements, ending), { minLength: FUNCTIONS, maxLength: FUNCTIONS })
  .map(
    (bodies) => `(module
    (type $type (func (param i32) (result i32))) (tag $oops (param i32))
    (memory (export "memory") 1 12) (global $steps (export "steps") (mut i32) (i32.const 0))
    (table ${FUNCTIONS} funcref) (elem (i32.const 0) ${bodies.map((_, index) => `$f${index}`).join(' ')})
    (export "run" (func $f0))
    ${bodies.map(([body, end], index) => `(func $f${index} (type $type) (local i32 i32) (block $block (loop $loop ${STEP} ${body})) ${end})`).join('\n')})`,
  );
