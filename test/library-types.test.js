import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import ts from 'typescript';

t.test('the declarations compile for a strict consumer that has only the types of Node', async (t) => {
  const folder = t.testdir({
    'package.json': readFileSync('package.json', 'utf8'),
    'consumer.ts': readFileSync('test/support/consumer.ts', 'utf8'),
  });
  cpSync('dist/lib', join(folder, 'dist/lib'), { recursive: true, filter: (path) => !path.endsWith('.js') });
  cpSync('dist/grammar', join(folder, 'dist/grammar'), { recursive: true });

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
