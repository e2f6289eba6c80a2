// Not `localStorage`, where a login would outlast the visit on a shared computer.
const TOKEN = 'mtcg token';

/** The calls that wait for their answer, by method and path. */
const openCalls = new Map();

/** Closing its connection is what withdraws a battle request. */
function hangUp(call) {
  openCalls.get(call)?.abort(new Error('You cancelled this call.'));
}

/** The file makes a generated client ask for JSON. A person would rather read the log, which comes unasked. */
function withLogsFirst(spec) {
  for (const { parameters, responses } of Object.values(spec.paths).flatMap(Object.values)) {
    const format = parameters.find(({ name, required }) => name === 'format' && required);
    if (!format) continue;
    format.required = false;
    delete format.schema.default;
    responses[200].content = Object.fromEntries(Object.entries(responses[200].content).reverse());
  }
  return spec;
}

const plugin = ({ fn: { resolveSubtree } }) => ({
  fn: {
    // The resolver for OpenAPI 3.1 reads the whole file again for each route that is opened, and the page freezes meanwhile.
    resolveSubtree: (spec, ...rest) => resolveSubtree({ ...spec, openapi: '3.0.4' }, ...rest),
  },
  statePlugins: {
    auth: {
      wrapActions: {
        authorize: (authorize) => (given) => {
          sessionStorage.setItem(TOKEN, given.token.value);
          return authorize(given);
        },
        logout: (logout) => (names) => {
          sessionStorage.removeItem(TOKEN);
          return logout(names);
        },
      },
    },
    spec: {
      wrapSelectors: {
        // Until a type is chosen the page asks for any, and gets the first. By itself it would show JSON as chosen.
        currentProducesFor:
          (usual, { specSelectors }) =>
          (_state, [path, method]) =>
            specSelectors
              .specJson()
              .getIn(['paths', path, method, 'responses', '200', 'content'])
              ?.keySeq()
              .first() ?? usual([path, method]),
      },
      wrapActions: {
        updateJsonSpec: (update) => (spec) => update(withLogsFirst(spec)),
        executeRequest: (execute) => (request) => {
          const call = `${request.method} ${request.pathName}`;
          const controller = new AbortController();
          // The page can show only one answer for each call.
          hangUp(call);
          openCalls.set(call, controller);
          return execute({ ...request, signal: controller.signal });
        },
      },
    },
  },
});

function logIn(value) {
  ui.authActions.authorize({ token: { name: 'token', schema: { type: 'http', scheme: 'bearer' }, value } });
}

/** Keeps the padlock true to what the server says of the token. */
function followLogin(response) {
  const isSession = new URL(response.url).pathname === '/sessions';
  if (isSession && typeof response.body === 'string') logIn(response.body);
  else if ((isSession && response.ok) || response.body?.code === 'invalid_token')
    ui.authActions.logout(['token']);
  return response;
}

/** `fetch` refuses a header beyond Latin-1, as the token of Łukasz is. */
function escapeHeaders(request) {
  for (const [name, value] of Object.entries(request.headers ?? {}))
    request.headers[name] = String(value).replace(/[^ -~]+/g, encodeURIComponent);
  return request;
}

const ui = SwaggerUIBundle({
  url: '/openapi.json',
  dom_id: '#docs',
  validatorUrl: null,
  tryItOutEnabled: true,
  // It would colour a log as if it were code.
  syntaxHighlight: false,
  plugins: [plugin],
  requestInterceptor: escapeHeaders,
  responseInterceptor: followLogin,
  onComplete() {
    const token = sessionStorage.getItem(TOKEN);
    if (token) logIn(token);
  },
});

function onClick(event) {
  const button = event.target.closest('.execute, .btn-clear, .try-out__btn');
  if (!button) return;
  // A server on this machine answers between the two halves of a double click, so the second would call again.
  if (event.detail > 1) return event.stopPropagation();
  if (button.matches('.execute')) return;
  const operation = button.closest('.opblock');
  const method = operation.querySelector('.opblock-summary-method').textContent.toLowerCase();
  hangUp(`${method} ${operation.querySelector('.opblock-summary-path').dataset.path}`);
}

function ignoreHeldKey(event) {
  if (event.repeat && event.target.matches('button')) event.preventDefault();
}

document.addEventListener('click', onClick, { capture: true });
document.addEventListener('keydown', ignoreHeldKey, { capture: true });
// A browser keeps a page that was left, with its connections.
addEventListener('pagehide', () => [...openCalls.keys()].forEach(hangUp));
