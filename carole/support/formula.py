"""A user's formula, such as floor(2^q/(q+1)). It is parsed and evaluated, and never run as code."""

import re
from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import NamedTuple

from carole.support import reals
from carole.support.errors import InputError
from carole.support.numbers import Exact, parse_number
from carole.support.reals import FUNCTIONS, RELATIONS, Real, Undecided, Undefined
from carole.support.wording import plural, shown

MAX_LENGTH = 2000  # characters
MAX_DEPTH = 100  # of nesting, well within Python's limit on recursion
MAX_WORK = 200_000  # operations on short numbers: a few seconds
SHORT_BITS = 512  # An operation is charged by the square of its length in these.
TOKEN = re.compile(
    r"[0-9]+(?:_[0-9]+)*(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?|[^\W\d]\w*|\*\*|//|[<>=!]=|\S"
)
SPELLINGS = {"**": "^", "==": "=", "mod": "%", "≤": "<=", "≥": ">=", "≠": "!=", "·": "*"}
SPELLINGS |= {"\N{MINUS SIGN}": "-", "\N{MULTIPLICATION SIGN}": "*"}
# How tightly operators bind, the loosest first. So -2^2 is -4.
RELATION, SUM, PRODUCT, SIGN, POWER = range(1, 6)
BINDING = dict.fromkeys(RELATIONS, RELATION) | {"+": SUM, "-": SUM, "^": POWER}
BINDING |= dict.fromkeys(("*", "/", "//", "%"), PRODUCT)
# The functions that do not simply evaluate all their arguments, with the least and most they take.
SPECIAL = {"if": (3, 3), "sum": (4, 4)}
# The head of a node whose parts are a first value, and then operators with one part each.
CHAIN = "..."


class Node(NamedTuple):
    """A number, a name, or a function of its parts."""

    head: Fraction | str
    parts: "tuple[Node, ...]" = ()
    depth: int = 0


class Parser:
    """Reads a formula by precedence climbing. `what` names the formula in an error."""

    def __init__(self, text: str, names: Collection[str], what: str) -> None:
        self.what = what
        self.names = list(names)
        self.at = 0  # the next token
        self.depth = 0
        found = [(m.start(), SPELLINGS.get(m[0], m[0])) for m in TOKEN.finditer(text)]
        self.places, self.tokens = zip(*found, (len(text), ""), strict=True)

    def fail(self, reason: str) -> InputError:
        return InputError(f"{self.what}, character {self.places[self.at] + 1}: {reason}")

    def unexpected(self, wanted: str) -> InputError:
        token = self.tokens[self.at]
        return self.fail(f"expected {wanted}, not {shown(token) if token else 'the end'}.")

    def take(self, *options: str) -> str | None:
        """Pass over the next token and return it, if it is one of the options."""
        token = self.tokens[self.at]
        if token not in options:
            return None
        self.at += 1
        return str(token)

    def expect(self, token: str) -> None:
        if not self.take(token):
            raise self.unexpected(repr(token))

    def deeper(self, depth: int) -> int:
        """One more than a depth of nesting, if that is allowed."""
        if depth >= MAX_DEPTH:
            raise self.fail(f"the formula is nested over {MAX_DEPTH} deep, the limit.")
        return depth + 1

    def node(self, head: str, *parts: Node) -> Node:
        return Node(head, parts, self.deeper(max(part.depth for part in parts)))

    def chained(self, left: Node, symbol: str, right: Node) -> Node:
        """Apply an operator. Those that apply one after another make one node, however many."""
        step = self.node(symbol, right)
        if left.head != CHAIN:
            return self.node(CHAIN, left, right)._replace(parts=(left, step))
        return Node(CHAIN, (*left.parts, step), max(left.depth, step.depth))

    def expression(self, least: int = RELATION) -> Node:
        """Read as far as the first operator that binds less tightly than `least`."""
        self.depth = self.deeper(self.depth)
        if sign := self.take("-", "+"):
            left = self.node(sign, Node(Fraction(0)), self.expression(SIGN))
        else:
            left = self.atom()
            left = self.node("factorial", left) if self.take("!") else left
        while BINDING.get(self.tokens[self.at], 0) >= least:
            symbol = self.tokens[self.at]
            self.at += 1
            # Only powers group to the right.
            right = self.expression(POWER if symbol == "^" else BINDING[symbol] + 1)
            left = self.chained(left, symbol, right)
            if symbol in RELATIONS and self.tokens[self.at] in RELATIONS:
                raise self.fail("comparisons cannot be chained. Multiply them: (a < b) * (b < c).")
        if re.match(r"[\w(]", self.tokens[self.at]):  # 1/2q has two readings
            raise self.fail(f"write * before {shown(self.tokens[self.at])} to multiply.")
        self.depth -= 1
        return left

    def atom(self) -> Node:
        """Read a number, a name, a call, or an expression in brackets."""
        token = self.tokens[self.at]
        if self.take("("):
            inside = self.expression()
            self.expect(")")
            return inside
        if re.match(r"[0-9]", token):
            self.at += 1
            return Node(parse_number(token, self.what))
        if not token.isidentifier():
            raise self.unexpected("a number, a name or '('")
        called = self.tokens[self.at + 1] == "("
        for name in (token, token.lower()):
            if called and (name in FUNCTIONS or name in SPECIAL):
                return self.call(name)
            if name in self.names:
                self.at += 1
                return Node(name)
        kind, known = ("function", [*FUNCTIONS, *SPECIAL]) if called else ("name", self.names)
        raise self.fail(
            f"{shown(token)} is no {kind} here. There are: {', '.join(known) or 'none'}."
        )

    def call(self, name: str) -> Node:
        """Read a function's name and its arguments. A sum's counter is a name in its last one."""
        self.at += 2
        if name == "sum":
            counter = self.tokens[self.at]
            if not counter.isidentifier():
                raise self.fail("write a sum as sum(i, 0, k, binomial(q, i)).")
            self.at += 1
            parts = [Node(counter)]
        else:
            parts = [self.expression()]
        known = len(self.names)
        while self.take(","):
            if name == "sum" and len(parts) == 3:
                self.names.append(counter)
            parts.append(self.expression())
        del self.names[known:]
        least, most = SPECIAL.get(name) or FUNCTIONS[name][1:]
        if self.tokens[self.at] == ")" and not least <= len(parts) <= most:
            wanted = least if len(parts) < least else most
            extent = "" if least == most else "at least " if wanted == least else "at most "
            raise self.fail(f"{name} takes {extent}{plural(wanted, 'argument')}.")
        self.expect(")")
        return self.node(name, *parts)


class Formula:
    """A formula to compare values with. It may begin with a relation, such as <=, or else is =.

    >>> Formula("floor(2^q/(q+1))", ["q"]).enclose({"q": 7})
    (Fraction(16, 1), Fraction(16, 1))
    """

    def __init__(self, text: str, names: Collection[str], what: str = "--compare") -> None:
        if not isinstance(text, str) or len(text) > MAX_LENGTH:
            raise InputError(f"{what}: a formula is text of at most {MAX_LENGTH:,} characters.")
        parser = Parser(text, names, what)
        self.relation = parser.take("=", "<=", ">=", "<", ">") or "="
        self.root = parser.expression(SUM)
        self.what = what
        self.work = 0
        if parser.tokens[parser.at]:
            raise parser.unexpected("an operator or the end")

    def enclose(self, values: Mapping[str, Exact], where: str = "") -> tuple[Fraction, Fraction]:
        """Its value twice; or, if that is not known to be rational, bounds close around it."""
        exact: dict[str, Real] = {name: Fraction(value) for name, value in values.items()}
        for bits in reals.PRECISIONS:
            self.work = 0
            try:
                with reals.precision(bits):
                    return reals.ends(self.evaluate(self.root, exact, bits))
            except Undecided:
                reason = (
                    "cannot be evaluated exactly: a number is too near a boundary. "
                    "Write log(x, b) rather than log(x)/log(b)"
                )
            except Undefined as error:
                reason = str(error)
                break
        place = f"at {where}, " if where else ""
        raise InputError(f"{self.what}: {place}the formula {reason}.")

    def evaluate(self, node: Node, values: dict[str, Real], bits: int) -> Real:
        """The value of a node, given those of the names, while balls have `bits` of precision."""
        head, parts, _ = node
        if isinstance(head, Fraction):
            result: Real = head
        elif not parts:
            result = values[head]
        elif head == CHAIN:
            result = self.evaluate(parts[0], values, bits)
            for symbol, (operand,), _ in parts[1:]:
                right = self.evaluate(operand, values, bits)
                result = self.paid(reals.OPERATORS[str(symbol)](result, right), bits)
            return result
        elif head == "if":
            chosen = 1 if reals.sign(self.evaluate(parts[0], values, bits)) else 2
            result = self.evaluate(parts[chosen], values, bits)
        elif head == "sum":
            first, last = (reals.whole(self.evaluate(end, values, bits)) for end in parts[1:3])
            result = Fraction(0)
            for i in range(first, last + 1):
                term = self.evaluate(parts[3], values | {str(parts[0].head): Fraction(i)}, bits)
                result = self.paid(reals.OPERATORS["+"](result, term), bits)
        else:
            function = reals.OPERATORS.get(head) or FUNCTIONS[head][0]
            result = function(*(self.evaluate(part, values, bits) for part in parts))
        return self.paid(result, bits)

    def paid(self, value: Real, bits: int) -> Real:
        """Charge for computing a value, and return it. Long numbers cost more."""
        length = reals.size(value)
        if not reals.rational(value):
            length = max(length, bits)
        self.work += 1 + (length // SHORT_BITS) ** 2
        if self.work > MAX_WORK:
            raise Undefined("takes too many steps")
        return value
