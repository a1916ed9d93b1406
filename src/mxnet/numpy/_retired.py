"""Functions that NumPy had in MXNet's day and has since dropped or renamed. They take and give NumPy's arrays.

The financial ones solve ``fv + pv * g + pmt * (1 + rate * when) * (g - 1) / rate = 0``, with ``g`` the growth
``(1 + rate) ** nper``.
"""

from __future__ import annotations

from typing import Any

import numpy as onp

__all__ = ["alltrue", "in1d", "mirr", "msort", "npv", "ppmt", "pv", "rate", "trapz"]


def alltrue(*args: Any, **kwargs: Any) -> Any:
    """``numpy.all``, with ``args`` and ``kwargs`` as its arguments."""
    return onp.all(*args, **kwargs)


def msort(a: Any) -> Any:
    """A copy of ``a``, sorted along its first axis."""
    return onp.sort(a, axis=0)


def in1d(ar1: Any, ar2: Any, assume_unique: bool = False, invert: bool = False) -> Any:
    """A boolean vector that tells which elements of one array are in another.

    Parameters
    ----------
    ar1, ar2
        The elements to look for, and those to look among. Both are flattened.
    assume_unique
        A promise that neither has repeats, which saves time.
    invert
        Tell which are absent instead.
    """
    return onp.isin(onp.ravel(ar1), ar2, assume_unique, invert)


def trapz(y: Any, x: Any = None, dx: float = 1.0, axis: int = -1) -> Any:
    """The integral of sampled values, by the trapezoidal rule.

    Parameters
    ----------
    y, x
        The values, and the points at which they were taken. None spaces the points evenly.
    dx
        The spacing, where there is no ``x``.
    axis
        The axis to integrate along.
    """
    return getattr(onp, "trapezoid" if hasattr(onp, "trapezoid") else "trapz")(y, x, dx, axis)


def _in_advance(when: Any) -> onp.ndarray:
    codes = {"end": 0, "begin": 1, "finish": 0, "start": 1, "e": 0, "b": 1, "beginning": 1, 0: 0, 1: 1}
    try:
        return onp.reshape([codes[each] for each in onp.ravel(onp.asarray(when, object))], onp.shape(when))
    except KeyError as error:
        raise ValueError(f"when must be 'begin' (1) or 'end' (0), got {error}.") from None


def _growth(rate: Any, nper: Any, when: Any) -> tuple[Any, Any]:
    """What 1 now, and what 1 in each period, have become after ``nper`` periods."""
    rate, nper = onp.asarray(rate, float), onp.asarray(nper, float)
    gain = onp.expm1(nper * onp.log1p(rate))
    return 1 + gain, (1 + rate * _in_advance(when)) * onp.where(rate == 0, nper, gain / onp.where(rate == 0, 1, rate))


def pv(rate: Any, nper: Any, pmt: Any, fv: Any = 0, when: Any = "end") -> Any:
    """The present value that balances equal payments and a final amount. Money paid out is negative.

    Parameters
    ----------
    rate, nper
        The interest per period, and the number of periods.
    pmt, fv
        The payment in each period, and the amount after the last.
    when
        Whether payments fall at the 'begin' (1) or the 'end' (0) of a period.
    """
    of_sum, of_payments = _growth(rate, nper, when)
    return -(fv + pmt * of_payments) / of_sum


def ppmt(rate: Any, per: Any, nper: Any, pv: Any, fv: Any = 0, when: Any = "end") -> Any:
    """The part of one of a loan's equal payments that is not interest. Money paid out is negative.

    Parameters
    ----------
    rate, nper
        The interest per period, and the number of periods.
    per
        Which payment, counted from 1.
    pv, fv
        The amount at the start, and the amount after the last period.
    when
        Whether payments fall at the 'begin' (1) or the 'end' (0) of a period.
    """
    rate, per, early = onp.asarray(rate, float), onp.asarray(per), _in_advance(when)
    of_sum, of_payments = _growth(rate, nper, when)
    payment = -(fv + pv * of_sum) / of_payments
    of_sum, of_payments = _growth(rate, per - 1, when)
    owed = (pv * of_sum + payment * of_payments) / (1 + rate * early)  # just after the payment before this one
    return payment + onp.where((per == 1) & (early == 1), 0, owed * rate)


def rate(
    nper: Any, pmt: Any, pv: Any, fv: Any, when: Any = "end", guess: Any = None, tol: Any = None, maxiter: int = 100
) -> Any:
    """The interest per period at which the amounts balance, by Newton's method. NaN where it finds none.

    Parameters
    ----------
    nper, pmt
        The number of periods, and the payment in each. Money paid out is negative.
    pv, fv
        The amount at the start, and the amount after the last period.
    when
        Whether payments fall at the 'begin' (1) or the 'end' (0) of a period.
    guess
        The rate to start from. None is 0.1.
    tol, maxiter
        The search ends once a step is below ``tol`` (None is 1e-6), or after ``maxiter`` steps.
    """

    def balance(at: Any) -> Any:
        of_sum, of_payments = _growth(at, nper, when)
        return fv + pv * of_sum + pmt * of_payments

    estimate, settled, spacing = onp.asarray(0.1 if guess is None else guess, float), onp.False_, 1e-6
    with onp.errstate(all="ignore"):
        for _ in range(maxiter):
            step = balance(estimate) * 2 * spacing / (balance(estimate + spacing) - balance(estimate - spacing))
            estimate, settled = estimate - step, abs(step) < (1e-6 if tol is None else tol)
            if settled.all():
                break
    return onp.where(settled, estimate, onp.nan)[()]


def npv(rate: Any, values: Any) -> Any:
    """What the cash flows ``values``, one per period and the first now, are worth now at the interest ``rate``."""
    return (onp.asarray(values) / (1.0 + rate) ** onp.arange(len(values))).sum(axis=0)


def mirr(values: Any, finance_rate: float, reinvest_rate: float) -> Any:
    """The modified internal rate of return: the growth per period that turns the costs into the gains.

    Parameters
    ----------
    values
        The cash flow of each period. The result is NaN without both a cost (negative) and a gain.
    finance_rate, reinvest_rate
        The interest at which costs are discounted, and that at which gains are reinvested.
    """
    gains, costs = npv(reinvest_rate, onp.maximum(values, 0)), -npv(finance_rate, onp.minimum(values, 0))
    return (gains / costs) ** (1 / (len(values) - 1)) * (1 + reinvest_rate) - 1 if gains and costs else onp.nan
