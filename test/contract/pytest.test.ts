import { symlinkSync } from 'node:fs';
import { pythonEnvironment } from '../support/python.ts';
import { Repo } from '../support/repo.ts';
import { describeContract } from './contract.ts';

const testOf = (imports: string, ...lines: string[]) =>
  `${imports}\n\n\ndef test_works():\n${lines.map((line) => `    ${line}\n`).join('')}`;
const manifest = (name: string, ...dependencies: string[]) =>
  `[project]\nname = "${name}"\ndependencies = ${JSON.stringify(dependencies)}\n`;

describeContract('pytest', {
  core: 'core/src/core/__init__.py',
  data: 'app/tests/number.txt',
  tests: {
    double: 'app/tests/test_double.py',
    triple: 'core/tests/test_triple.py',
    base: 'app/tests/test_base.py',
    data: 'app/tests/test_data.py',
    other: 'other/tests/test_other.py',
  },
  create: (extra) => {
    const repo = Repo.create(
      {
        '.gitignore': '.venv\n',
        'core/pyproject.toml': manifest('core'),
        'core/src/core/__init__.py':
          'BASE = 10\n\n\ndef double(n):\n    return n * 2\n\n\ndef triple(n):\n    return n * 3\n',
        'core/tests/test_triple.py': testOf('from core import triple', 'assert triple(2) == 6'),
        'app/pyproject.toml': manifest('app', 'core'),
        'app/tests/number.txt': '7\n',
        'app/tests/test_double.py': testOf('from core import double', 'assert double(5) == 10'),
        'app/tests/test_base.py': testOf('from core import BASE', 'assert BASE == 10'),
        'app/tests/test_data.py': testOf(
          'from pathlib import Path',
          'assert int(Path(__file__).with_name("number.txt").read_text()) == 7',
        ),
        'other/pyproject.toml': manifest('other'),
        'other/tests/test_other.py': testOf('', 'assert len("a") == 1'),
        ...extra,
      },
      null,
    );
    symlinkSync(pythonEnvironment('current'), repo.path('.venv'));
    return repo;
  },
  gated: (before, after) => [
    'app/tests/test_gated.py',
    testOf(
      'from pathlib import Path',
      `Path(${JSON.stringify(before)}).read_text()`,
      'from core import double',
      `Path(${JSON.stringify(after)}).read_text()`,
      'assert double(5) == 10',
    ),
  ],
  endless: ['other/tests/test_endless.py', testOf('', 'while True:', '    pass')],
});
