// The manual is held to the product: its commands run, its links lead somewhere, and its list of codes is whole.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { allHold, allHoldAtOnce } from './support/checks.js';
import { shell } from './support/command.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const FENCED = /^```(\w*)\n(.*?)^```$/gms;

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const filesIn = (folder, extension) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => name.endsWith(extension))
    .map((name) => join(folder, name));
const PAGES = ['README.md', ...filesIn('docs', '.md')];

/** A command goes on while a quote is open, or its line ends in a backslash or a bar. */
const COMMAND = /^\$ ((?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\|\n|[^\n])*)\n/ms;

function sessionsOf(page) {
  const blocks = [...read(page).matchAll(FENCED)].filter(([, language]) => language === 'console');
  return blocks.map(([, , text]) => {
    const [, ...parts] = text.split(COMMAND);
    return {
      page,
      steps: parts.flatMap((command, index) => (index % 2 === 0 ? { command, want: parts[index + 1] } : [])),
    };
  });
}

t.test('each console block shows what its commands print', async (t) => {
  await allHoldAtOnce(t, 'blocks', PAGES.flatMap(sessionsOf), async ({ page, steps }) => {
    if (steps.length === 0) return `${page}: a console block has no command`;
    for (const { command, want } of steps) {
      const { stdout, stderr } = await shell(t, command, { cwd: ROOT });
      const got = stdout + stderr;
      if (got !== want) return `${page}: $ ${command}\n${got}--- but the page shows:\n${want}`;
    }
  });
});

/** As GitHub makes them. */
function anchorsOf(page) {
  const headings = [
    ...read(page)
      .replace(FENCED, '')
      .matchAll(/^#+ (.*)$/gm),
  ];
  return headings.map(([, text]) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

t.test('relative links lead somewhere', async (t) => {
  const links = PAGES.flatMap((page) => {
    const prose = read(page)
      .replace(FENCED, '')
      .replace(/`[^`\n]*`/g, '');
    return [...prose.matchAll(/\]\((?!\w+:)([^)\s]+)\)/g)].map(([, link]) => ({ page, link }));
  });
  await allHold(t, 'links', links, ({ page, link }) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    const found =
      existsSync(join(ROOT, target)) &&
      (!anchor || !target.endsWith('.md') || anchorsOf(target).includes(anchor));
    return !found && `${page}: ${link}`;
  });
});

t.test('docs/errors.md lists every code', async (t) => {
  const codeLike = /'([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)'/g;
  const notOurs =
    /^(ERR_|Z_|ABORT_ERR$|INT_\d|\w*(BYTE_ARRAY|_PAGE|_DICTIONARY)$|TRY_CAST$|TIMESTAMP_|CURRENT_|NO_COLOR$|FORCE_COLOR$)/;
  const quoted = filesIn('lib', '.ts').flatMap((file) =>
    [...read(file).matchAll(codeLike)].map(([, code]) => code),
  );
  const assembled = ['GROUP_BY_POS_OUT_OF_RANGE', 'ORDER_BY_POS_OUT_OF_RANGE'];
  const codes = [...new Set([...quoted, ...assembled])].filter((code) => !notOurs.test(code));
  const listed = new Set(read('docs/errors.md').match(/\w+/g));
  await allHold(t, 'codes', codes, (code) => !listed.has(code) && code);
});
