import { EXAMPLES } from './examples.js';

/** How long typing must pause before the query runs. */
const PAUSE_MS = 120;
/** A text area is slow with more than this, so a longer paste is taken as a file. */
const MOST_EDITABLE = 200_000;

const ui = Object.fromEntries([...document.querySelectorAll('[id]')].map((element) => [element.id, element]));
// The build puts the worker's source here, so that the page is one file.
const workerUrl = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' }));

let file;
let worker;
let isBusy = false;
let timer;

const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

function run() {
  const settings = {
    q: ui.query.value,
    example: ui.example.value,
    input: ui.input.value,
    output: ui.output.value,
  };
  history.replaceState(null, '', `#${new URLSearchParams(settings)}`);
  if (isBusy) worker.terminate();
  if (isBusy || !worker) worker = Object.assign(new Worker(workerUrl), { onmessage: show, onerror: crashed });
  isBusy = true;
  ui.status.value = 'Running…';
  ui.rows.classList.add('stale');
  ui.warnings.replaceChildren();
  worker.postMessage({
    ...settings,
    sql: settings.q.trim() ? settings.q : 'SELECT *',
    data: file ?? new Blob([ui.data.value]),
  });
}

function runSoon() {
  clearTimeout(timer);
  timer = setTimeout(run, PAUSE_MS);
}

/** While a query is half typed, the last rows stay, in grey. */
function show({ target, data: { plan, rows, warning, stats, error, isCut, isDone } }) {
  if (target !== worker || !isBusy) return;
  if (plan !== undefined) ui.plan.value = plan;
  if (rows !== undefined) {
    ui.rows.value = rows;
    ui.rows.classList.remove('stale');
  }
  if (warning)
    ui.warnings.append(Object.assign(document.createElement('li'), { textContent: warning.message }));
  if (stats)
    ui.status.value = `${counted(stats.records, 'record')} in${isDone ? `, ${counted(stats.rows, 'row')} out` : '…'}`;
  if (isCut) ui.status.value = 'Only the first rows are shown';
  if (error) ui.status.value = 'Failed';
  ui.error.textContent = error ?? '';
  ui.error.hidden = !error;
  isBusy = !isDone;
}

function crashed({ target, message }) {
  show({ target, data: { error: message ?? 'The query could not be run.', isDone: true } });
}

async function open(opened) {
  file = opened;
  ui.opened.hidden = !file;
  ui.data.readOnly = Boolean(file);
  ui.file.value = '';
  ui.data.value = '';
  if (!file) return;
  ui['file-name'].textContent = `${file.name}, ${counted(file.size, 'byte')}.`;
  run();
  const head = await opened.slice(0, 10_000).text();
  if (file === opened) ui.data.value = head.includes('\0') ? '' : head;
}

function load(settings) {
  ui.example.value = Object.hasOwn(EXAMPLES, settings.example) ? settings.example : Object.keys(EXAMPLES)[0];
  const { data, sql } = EXAMPLES[ui.example.value];
  open(undefined);
  ui.data.value = data;
  ui.query.value = settings.q ?? sql;
  ui.input.value = settings.input ?? '';
  ui.output.value = settings.output ?? 'table';
  ui.output.value ||= 'table';
  run();
}

const loadLink = () => load(Object.fromEntries(new URLSearchParams(location.hash.slice(1))));

ui.example.append(...Object.keys(EXAMPLES).map((name) => new Option(name)));
ui.example.onchange = () => load({ example: ui.example.value, output: ui.output.value });
for (const control of [ui.query, ui.data, ui.input, ui.output]) control.oninput = runSoon;
ui.file.onchange = () => ui.file.files[0] && open(ui.file.files[0]);
ui.close.onclick = () => {
  open(undefined);
  ui.data.focus();
  run();
};
ui.data.onpaste = (event) => {
  const text = event.clipboardData.getData('text');
  if (text.length <= MOST_EDITABLE) return;
  event.preventDefault();
  open(new File([text], 'Pasted text'));
};
ui.share.onclick = async () => {
  const isCopied = await navigator.clipboard?.writeText(location.href).then(
    () => true,
    () => false,
  );
  ui.status.value = isCopied
    ? 'Copied. The link holds the query, and no data'
    : 'The address bar has the link';
};
document.ondragover = (event) => {
  if (!event.dataTransfer.types.includes('Files')) return;
  event.preventDefault();
  document.body.classList.add('dropping');
};
document.ondragleave = () => document.body.classList.remove('dropping');
document.ondrop = (event) => {
  document.body.classList.remove('dropping');
  const [dropped] = event.dataTransfer.files;
  if (!dropped) return;
  event.preventDefault();
  open(dropped);
};
window.onhashchange = loadLink;
loadLink();
