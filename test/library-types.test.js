import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import t from 'tap';
import ts from 'typescript';

t.test('the declarations compile for a strict consumer that has only the types of Node', async (t) => {
  const folder = t.testdir({
    'package.json': readFileSync('package.json', 'utf8'),
    'consumer.ts': readFileSync('test/support/consumer.ts', 'utf8'),
  });
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, resolve('.'));
  const emit = { ...options, noCheck: true, emitDeclarationOnly: true, outDir: join(folder, 'dist') };
  ts.createProgram([resolve('lib/index.ts'), resolve('lib/kafka/index.ts')], emit).emit();

  const program = ts.createProgram([join(folder, 'consumer.ts')], {
    strict: true,
    exactOptionalPropertyTypes: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2022,
    lib: ['lib.es2022.d.ts'],
    types: ['node'],
    noEmit: true,
  });
  const ours = program.getSourceFiles().filter(({ fileName }) => fileName.startsWith(folder));
  const problems = ours.flatMap((file) => program.getSemanticDiagnostics(file));
  t.equal(ts.formatDiagnostics(problems, ts.createCompilerHost({})), '');

  const imports = ours
    .filter((file) => file.isDeclarationFile)
    .flatMap(({ text }) => ts.preProcessFile(text).importedFiles);
  t.strictSame(
    imports.map(({ fileName }) => fileName).filter((name) => !/^(\.|node:)/.test(name)),
    [],
  );
});
