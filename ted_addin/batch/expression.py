"""A formula with its names and Table references resolved to cells, so that we know what it reads."""

from dataclasses import dataclass, field

from ted_addin.batch.addresses import Area, moved, parse_area, split_reference
from ted_addin.batch.tokens import function_name, tokens
from ted_addin.batch.workbook import Workbook
from ted_addin.batch.worksheet import Formula
from ted_addin.sheet.catalog import FUNCTIONS

_MAX_NAMES = 500  # in one formula, with the names that they use; it also stops a name that uses itself
_POSITION_ONLY = {"ROW", "COLUMN", "ROWS", "COLUMNS"}


@dataclass(frozen=True)
class Spill:
    """`D1#`: whatever the formula in that cell fills."""

    anchor: Area


@dataclass(frozen=True)
class Handed:
    """An argument of a TED function that goes to it directly: a range, or nothing."""

    source: Area | Spill | None


Piece = str | Area | Spill | Handed


@dataclass
class Expression:
    pieces: list[Piece] = field(default_factory=list)
    reads: list[Area] = field(default_factory=list)
    roams: set[str] = field(default_factory=set)  # sheets on which it works out what to read, as OFFSET does
    functions: set[str] = field(default_factory=set)
    text_formats: list[Piece] = field(default_factory=list)  # those given to TEXT
    range_arithmetic: bool = False  # as in A1:A9*2, whose meaning depends on how the formula was entered
    obstacle: str | None = None  # why only Excel can calculate it

    @property
    def calls_ted(self) -> bool:
        return not self.functions.isdisjoint(FUNCTIONS)

    @property
    def spills(self) -> list[Spill]:
        return [piece for piece in self.pieces if isinstance(piece, Spill)]

    @property
    def area(self) -> Area | None:
        """The range, if that is all there is to it."""
        return self.pieces[0] if len(self.pieces) == 1 and isinstance(self.pieces[0], Area) else None


def _joined(arguments: list[list[Piece]]) -> list[Piece]:
    comma: list[Piece] = [","]
    return [piece for argument in arguments for piece in comma + argument][1:]


class _Resolver:
    def __init__(self, workbook: Workbook, cell: Area) -> None:
        self.workbook, self.cell = workbook, cell
        self.expression = Expression()
        self.names_used = 0

    def resolve(self, text: str, down: int, across: int, enclosing: tuple[str, ...] = ()) -> list[Piece]:
        openings: list[str] = []
        calls: list[list[list[Piece]]] = [[[]]]  # for each open bracket, its arguments so far
        for kind, token in tokens(text):
            current = calls[-1][-1]
            if kind == "open":
                openings.append(token)
                calls.append([[]])
            elif kind == "close":
                arguments = calls.pop()
                calls[-1][-1] += self.call(openings.pop(), arguments, token, (*enclosing, *openings))
            elif kind == "comma" and openings:
                calls[-1].append([])
            elif kind == "reference":
                current += self.reference(token, down, across, (*enclosing, *openings))
            elif token == "#" and current and isinstance(current[-1], Area):
                current[-1] = Spill(current[-1])
            elif kind == "unreadable":
                self.expression.obstacle = "its formula cannot be read"
            elif kind != "space":
                current.append(token)
                if token == ":":
                    self.expression.functions.add(":")
        self.note_arithmetic(calls[0], enclosing)
        return calls[0][0]

    def note_arithmetic(self, arguments: list[list[Piece]], enclosing: tuple[str, ...]) -> None:
        for argument in arguments:
            if len(argument) > 1 and not any(function_name(o) == "SUMPRODUCT" for o in enclosing):
                for before, piece, after in zip(["", *argument], argument, [*argument[1:], ""], strict=False):
                    if isinstance(piece, Area) and piece.size > 1 and {before, after} & _OPERATORS:
                        self.expression.range_arithmetic = True

    def call(
        self, opening: str, arguments: list[list[Piece]], closing: str, enclosing: tuple[str, ...]
    ) -> list[Piece]:
        name, only = function_name(opening), arguments[0][0] if len(arguments[0]) == 1 else None
        self.note_arithmetic(arguments, (*enclosing, opening))
        if name == "ANCHORARRAY" and isinstance(only, Area):
            return [Spill(only)]
        if name == "INDIRECT" and len(arguments) == 1 and isinstance(only, str) and only.startswith('"'):
            return self.reference(only[1:-1].replace('""', '"'), 0, 0, enclosing)
        if name == "SINGLE":
            return ["@(", *arguments[0], ")"]
        if name in _POSITION_ONLY and isinstance(only, Area):
            self.expression.reads.remove(only)  # ROWS(A$1:A5) in A5 is not circular
        if name in FUNCTIONS:
            arguments = [self.handed(argument) for argument in arguments]
        if name == "TEXT":
            self.expression.text_formats += arguments[-1]
        if name:
            self.expression.functions.add(name)
            self.named(name, self.cell.sheet, enclosing)  # a LAMBDA may read cells of its own
        return [name + opening[-1], *_joined(arguments), closing]

    @staticmethod
    def handed(argument: list[Piece]) -> list[Piece]:
        if not argument:
            return [Handed(None)]
        return (
            [Handed(argument[0])] if len(argument) == 1 and isinstance(argument[0], Area | Spill) else argument
        )

    def named(self, name: str, sheet: str, enclosing: tuple[str, ...]) -> list[Piece] | None:
        definition = self.workbook.definition(name, sheet)
        if definition is None:
            return None
        self.names_used += 1
        if self.names_used > _MAX_NAMES or len(enclosing) > 100:
            self.expression.obstacle = f"the name {name} is defined in a circle"
            return []
        # Relative references in a name are stored as seen from A1.
        pieces = self.resolve(definition, self.cell.top - 1, self.cell.left - 1, (*enclosing, "("))
        return pieces if len(pieces) == 1 else ["(", *pieces, ")"]

    def reference(self, token: str, down: int, across: int, enclosing: tuple[str, ...]) -> list[Piece]:
        prefix, rest = split_reference(token)
        if ":" in prefix and "[" not in prefix:
            return self.across_sheets(prefix, moved(rest, down, across))
        sheet = self.cell.sheet if prefix in ("", "[0]") else self.workbook.sheet_name(prefix)
        if sheet is None:
            place = "another workbook" if "[" in prefix else f"the missing sheet '{prefix}'"
            self.expression.obstacle = f"it reads {place}"
            return []
        area = parse_area(sheet, moved(rest, down, across))
        if area is None:
            if (pieces := self.named(rest, sheet, enclosing)) is not None:
                return pieces
            name, bracket, selector = rest.partition("[")
            if not (table := self.workbook.tables.get(name.casefold())):
                if not any(function_name(opening) in ("LET", "LAMBDA") for opening in enclosing):
                    self.expression.obstacle = f"the name {name} is not defined"
                return [token]
            if not (area := table.select(bracket + selector, self.cell.top)):
                return ["#REF!"]
        self.expression.reads.append(area)
        return [area]

    def across_sheets(self, span: str, address: str) -> list[Piece]:
        """`Jan:Dec!B2` as a list of arguments, which is what it means to SUM and its like."""
        order = list(self.workbook.parts)
        ends = [order.index(name) for typed in span.split(":") if (name := self.workbook.sheet_name(typed))]
        area = parse_area("", address)
        if len(ends) != 2 or not area:
            return ["#REF!"]
        areas = [area._replace(sheet=name) for name in order[min(ends) : max(ends) + 1]]
        self.expression.reads += areas
        return _joined([[area] for area in areas])


_OPERATORS = {"+", "-", "*", "/", "^", "&", "%", "=", "<", ">", "<=", ">=", "<>"}


def resolve(workbook: Workbook, text: str, cell: Area, offset: tuple[int, int] = (0, 0)) -> Expression:
    """The meaning of a formula's text in a cell."""
    resolver = _Resolver(workbook, cell)
    expression = resolver.expression
    expression.pieces = resolver.resolve(text, *offset)
    if "INDIRECT" in expression.functions:
        expression.roams = set(workbook.parts)
    elif expression.functions & {"OFFSET", ":"}:
        expression.roams = {area.sheet for area in expression.reads}
    expression.functions.discard(":")
    return expression


def expression_of(workbook: Workbook, formula: Formula) -> Expression:
    if formula.text:
        return resolve(workbook, formula.text, formula.cell, formula.offset)
    # A what-if data table repeats the formulas along its top and left edges.
    sheet, top, left, bottom, right = formula.area
    edges = [Area(sheet, top - 1, left - 1, top - 1, right), Area(sheet, top, left - 1, bottom, left - 1)]
    return Expression(reads=edges, obstacle="it is a what-if data table")
