// The only module that piscina loads. It loads with `require`, and Node 20 aborts the whole process if a thread
// is ended while it requires an ES module. So this one is CommonJS, and imports the modules that have the tasks.
import type { Errand } from './tasks.js';

type Tasks = Record<string, (task: unknown) => unknown>;

const imported = new Map<string, Promise<Tasks>>();

function tasksIn(url: string): Promise<Tasks> {
  const tasks = imported.get(url) ?? import(url);
  imported.set(url, tasks);
  return tasks;
}

async function run({ url = './thread.js', name, task }: Errand): Promise<unknown> {
  const work = (await tasksIn(url))[name];
  if (!work) throw new Error(`${url} has no task "${name}".`);
  return work(task);
}

// piscina waits for this promise, so a thread gets no task before it has loaded its plugins.
export = { run: tasksIn('./thread.js').then(() => run) };
