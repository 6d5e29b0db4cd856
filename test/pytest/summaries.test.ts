import { expect, test } from 'vitest';
import { BOTH, pythonRepo } from './project.ts';

test.each(BOTH)(
  'a summary has the line, a short diff and grouped cases, on the %s Python',
  async (python) => {
    const repo = pythonRepo(
      {
        'shop.py': 'def rows():\n    return list(range(200))\n\ndef price(n):\n    return n\n',
        'test_shop.py': [
          'import pytest, shop',
          'def test_rows():',
          '    assert shop.rows() == list(range(200))',
          '@pytest.mark.parametrize("n", range(20))',
          'def test_price(n):',
          '    assert shop.price(n) == n',
        ].join('\n'),
        'pyproject.toml': '[tool.pytest.ini_options]\naddopts = "-vv --color=yes"\n',
      },
      python,
    );
    await repo.sessionStart();
    await repo.teach();
    repo.write({
      'shop.py':
        'def rows():\n    return list(range(1, 400, 2))\n\ndef price(n):\n    return n.cents\n',
    });
    const { exitCode, stderr } = await repo.edited('shop.py');
    expect(exitCode).toBe(2);
    expect(stderr).toContain(
      'test_shop.py:3  test_rows\n  > assert shop.rows() == list(range(200))',
    );
    expect(stderr).toContain('At index 0 diff: 1 != 0');
    expect(stderr).toContain(
      [
        'test_shop.py:6  test_price[0]',
        '  > return n.cents',
        "  AttributeError: 'int' object has no attribute 'cents'",
        '  Also with [1], [2], [3] and 16 more',
        '  at price (shop.py:5)',
      ].join('\n'),
    );
    expect(stderr).not.toContain('\u001b');
  },
);
