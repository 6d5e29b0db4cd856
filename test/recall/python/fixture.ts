import type { Files } from '../../support/npm-workspace.ts';
import { pythonEnvironment } from '../../support/python.ts';
import { createProject } from './interpreter.ts';

/** Every kind of function, and values computed on import, behind star imports. */
const language: Files = {
  'src/shop/__init__.py': 'from .account import *\nfrom .money import *\n',
  'src/shop/money.py': `import functools

SIGNS = {"é🙂": 1, "EUR": 2}


def power(digits):
    return 10**digits


CENTS = power(2)


def clamp(value, low=0, *, high=10):
    return low if value < low else min(value, high)


def doubled(function):
    @functools.wraps(function)
    def wrapper(value):
        return function(value) * 2

    return wrapper


@doubled
def tip(value): return value + 1


@functools.cache
def squares():
    return [value * value for value in range(1, 4)]


def count_to(last):
    yield from range(1, last + 1)


async def fetch(value):
    return value - 3


def half(value):
    """
    >>> half(8)
    4
    """
    return value // 2
`,
  'src/shop/account.py': `import dataclasses
import enum


class Tier(enum.Enum):
    BASIC = 1
    GOLD = 5


@dataclasses.dataclass
class Account:
    FEE = 2
    balance: int = 10

    @property
    def is_empty(self):
        return self.balance == 0

    def withdraw(self, amount):
        self.balance = self.balance - amount - self.FEE
`,
  'tests/test_money.py': `import asyncio

import pytest
import shop


@pytest.mark.parametrize("value, expected", [(-4, 0), (5, 5), (40, 10)])
def test_clamps(value, expected):
    assert shop.clamp(value) == expected


def test_kinds_of_function():
    assert (shop.tip(2), list(shop.count_to(2)), asyncio.run(shop.fetch(5))) == (6, [1, 2], 2)
`,
  'tests/test_values.py': `from shop import CENTS, SIGNS, Tier


def test_calls_nothing():
    assert (CENTS, SIGNS["é🙂"], SIGNS["EUR"], Tier.GOLD.value) == (100, 1, 2, 5)
`,
  'tests/test_account.py': `import unittest

from shop import Account, squares


class AccountTest(unittest.TestCase):
    def test_withdraws(self):
        for amount, is_empty in [(8, True), (1, False)]:
            with self.subTest(amount):
                account = Account()
                account.withdraw(amount)
                self.assertEqual(account.is_empty, is_empty)

    def test_squares(self):
        self.assertEqual(squares(), [1, 4, 9])
`,
};

/** Code and data reached without a plain import. */
const indirect: Files = {
  'src/shop/locales/en.py': 'GREETING = "Hello"\nplural = lambda count: count != 1\n',
  'src/shop/data/prices.json': { tea: 4, mug: 12 },
  'src/shop/data/discount.txt': '15',
  'src/shop/data/migrations/001.sql': 'create table items;',
  'src/shop/disk.py': `import importlib
import json
from pathlib import Path

DATA = Path(__file__).parent / "data"
PRICES = json.loads((DATA / "prices.json").read_text())


def discount():
    path = DATA / "discount.txt"
    return int(path.read_text()) if path.exists() else 0


def migrations():
    return sorted(path.name for path in (DATA / "migrations").iterdir())


def greet(name, count):
    locale = importlib.import_module("shop.locales." + name)
    return locale.GREETING + (" all" if locale.plural(count) else " you")
`,
  'src/shop/pad.py': `import sys

WIDTH = 5


def pad(text):
    return text.rjust(WIDTH, "0")


if __name__ == "__main__":
    print(pad(sys.argv[1]))
`,
  'tests/test_disk.py': `from shop import disk


def test_reads():
    assert (disk.PRICES, disk.discount()) == ({"tea": 4, "mug": 12}, 15)


def test_lists():
    assert disk.migrations() == ["001.sql"]
`,
  'tests/test_greet.py': `from shop.disk import greet


def test_loads_by_name():
    assert [greet("en", 1), greet("en", 2)] == ["Hello you", "Hello all"]
`,
  'tests/test_child.py': `import subprocess
import sys


def test_runs_the_script():
    assert subprocess.check_output([sys.executable, "src/shop/pad.py", "42"]).strip() == b"00042"
`,
};

/** pytest's own features: conftests at two levels, a session fixture and a doctest file. */
const runner: Files = {
  'pyproject.toml': `[project]
name = "shop"
version = "1.0.0"

[tool.pytest.ini_options]
pythonpath = ["src"]
addopts = "--doctest-modules"
`,
  'src/shop/rates.py': 'TAX = 8\n\n\ndef taxed(amount):\n    return amount + TAX\n',
  'tests/conftest.py': `import pytest
from shop import squares


@pytest.fixture(scope="session")
def total():
    return sum(squares())
`,
  'tests/billing/__init__.py': '',
  'tests/billing/conftest.py': `import pytest
from shop.rates import taxed


@pytest.fixture
def bill(total):
    return taxed(total)
`,
  'tests/billing/test_bill.py': 'def test_bill(bill):\n    assert bill == 22\n',
  'tests/test_guide.txt': '>>> from shop import Account\n>>> Account().balance\n10\n',
};

/** A project in which tests reach code and data in many different ways. */
export function createFixture(root: string): Promise<void> {
  return createProject(root, { ...language, ...indirect, ...runner }, pythonEnvironment('current'));
}
