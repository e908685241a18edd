"""Check what an author passed against a function's annotations, and say plainly what is wrong."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from inspect import Signature
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from lifesim.errors import LifesimError, did_you_mean
from lifesim.publish.language.evaluate.error_messages import describe_value
from lifesim.publish.language.evaluate.values import GenerationSeries, LabelledList, NamedTupleValue
from lifesim.publish.language.inserts import MissingValue

_STRICT = ConfigDict(strict=True, arbitrary_types_allowed=True)
# By the type of pydantic's error, or by the class that it wanted. Ours have a `type_name`.
_TYPE_NAMES = {
    "int_type": "a whole number",
    "float_type": "a number",
    "bool_type": "true or false",
    "string_type": "text in quotes",
    "dataclass_exact_type": "a mark",
    "dict_type": "a table",
    "sequence_str": "a list in [brackets]",
    "Sequence": "a list in [brackets]",
    "Mapping": "a table",
}


def check_arguments(
    name: str, signature: Signature, values: Sequence[Any], options: Mapping[str, Any]
) -> dict[str, Any]:
    """Return the given arguments by name. pydantic checks them, but does not convert them."""
    parameters = signature.parameters
    known = [
        key for key, parameter in parameters.items() if parameter.kind != parameter.VAR_POSITIONAL
    ]
    takes_any = any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters.values())
    for key in options:
        if key not in known and not takes_any:
            hint = did_you_mean(key, known) or f"; it has {', '.join(known) or 'none'}"
            raise LifesimError(f"{name} has no option {key!r}{hint}")
    try:
        given = signature.bind(*values, **options).arguments
    except TypeError as error:
        if missing := re.match(r"missing a required.* '(\w+)'", str(error)):
            raise LifesimError(f"{name} needs its {missing[1]}") from None
        if twice := re.match(r"multiple values for argument '(\w+)'", str(error)):
            raise LifesimError(f"{name}: {twice[1]} is given twice") from None
        advice = f"; name an option, as in {known[-1]}=..." if known else ""
        raise LifesimError(f"{name} is given too many values{advice}") from None
    for key, value in given.items():
        parameter = parameters[key]
        if parameter.kind != parameter.VAR_KEYWORD:
            for item in value if parameter.kind == parameter.VAR_POSITIONAL else [value]:
                _check_type(name, key, item, parameter.annotation)
    return dict(given)


def _check_type(name: str, key: str, value: object, annotation: Any) -> None:
    if value is None:
        raise MissingValue(f"{name}: {key} has no value")
    if isinstance(value, NamedTupleValue | GenerationSeries | LabelledList):
        value = list(value)  # or pydantic would try to make another of its class
    try:
        _adapter(annotation).validate_python(value)
    except ValidationError as failure:
        errors = failure.errors()
        in_parts = [error for error in errors if error["input"] is not value]
        wrong = (in_parts or errors)[0]["input"]
        expected = dict.fromkeys(
            _expected_type(error) for error in in_parts or errors if error["input"] is wrong
        )
        subject = f"each part of {key}" if in_parts else key
        raise LifesimError(
            f"{name}: {subject} should be {' or '.join(expected)}, not {describe_value(wrong)}"
        ) from None


def _expected_type(error: Mapping[str, Any]) -> str:
    details = error.get("ctx", {})
    if error["type"] == "page_type":
        return str(error["msg"])
    if error["type"] == "literal_error":
        return f"one of {details['expected']}"
    return _TYPE_NAMES.get(details.get("class", error["type"]), "something else")


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    return TypeAdapter(annotation, config=_STRICT)
