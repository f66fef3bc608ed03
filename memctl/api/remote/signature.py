"""From a typed function to the checking, encoding and JSON Schema of its arguments and result."""

import inspect
from annotationlib import Format
from collections.abc import Callable, Iterator
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Required, Union, Unpack, get_args, get_origin, get_type_hints

import msgspec
from msgspec import NODEFAULT, UNSET, Meta, UnsetType

from memctl.model import limits
from memctl.model.errors import BadInput

Arguments = dict[str, Any]
_Count = Annotated[int, Meta(ge=0, lt=2**31)]


class Signature:
    """The function's first parameter is what it acts on, and is not one of the arguments. Nor is a path
    or a function.

    Arguments that are not known are refused, unless `lenient`. `names` are those in its type hints that
    its module does not import.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        name: str,
        *,
        lenient: bool = False,
        names: Arguments | None = None,
    ) -> None:
        self.function = function
        self.description = inspect.getdoc(function) or ""
        hints = get_type_hints(function, localns=names, include_extras=True, format=Format.FORWARDREF)
        self.result: Any = hints["return"]
        whole = inspect.signature(function, annotation_format=Format.FORWARDREF)
        self._parameters = whole.replace(parameters=list(whole.parameters.values())[1:])
        self.arguments = msgspec.defstruct(
            "".join(part.title() for part in name.replace(".", "_").split("_")) + "Arguments",
            list(_fields(self._parameters, hints)),
            kw_only=True,
            forbid_unknown_fields=not lenient,
        )

    def encode(self, *positional: Any, **named: Any) -> bytes:
        """The arguments of a call, as JSON."""
        given = self._parameters.bind(*positional, **named).arguments
        try:
            return msgspec.json.encode(dict(zip(given, positional, strict=False)) | named)
        except RecursionError:
            raise limits.too_deep() from None
        except (TypeError, UnicodeEncodeError) as error:
            raise BadInput(f"an argument is not JSON: {error}", hint="Use only what JSON can hold.") from None

    def checked(self, given: Arguments, *, strict: bool = True) -> Arguments:
        """Without `strict`, text may stand for a number, as it does in a URL."""
        try:
            arguments = msgspec.convert(given, self.arguments, strict=strict)
        except msgspec.ValidationError as error:
            raise BadInput(str(error).replace("$.", "")[:300], hint="Correct that argument.") from None
        return {name: each for name, each in msgspec.structs.asdict(arguments).items() if each is not UNSET}


def decode_arguments(body: bytes) -> Arguments:
    """No body at all stands for no arguments."""
    try:
        given = msgspec.json.decode(body or b"{}", type=Arguments)
    except RecursionError:
        raise limits.too_deep() from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BadInput(f"the body is not a JSON object: {error}", hint="Send one, in UTF-8.") from None
    limits.check_depth(given)
    return given


def _fields(parameters: inspect.Signature, hints: dict[str, Any]) -> Iterator[tuple[str, Any, Any]]:
    for name, parameter in parameters.parameters.items():
        hint = hints[name]
        if get_origin(hint) is Unpack:
            for field, each in get_type_hints(get_args(hint)[0], include_extras=True).items():
                if get_origin(each) is Required:
                    yield field, _bounded(get_args(each)[0]), NODEFAULT
                else:
                    yield field, _bounded(each) | UnsetType, UNSET
        elif not any(each is Path or get_origin(each) is Callable for each in (hint, *get_args(hint))):
            yield (
                name,
                _bounded(hint),
                NODEFAULT if parameter.default is parameter.empty else parameter.default,
            )


def _bounded(hint: Any) -> Any:
    """Every whole number that an operation takes counts something."""
    if isinstance(hint, UnionType):
        return Union[tuple(map(_bounded, get_args(hint)))]  # noqa: UP007
    return _Count if hint is int else hint
