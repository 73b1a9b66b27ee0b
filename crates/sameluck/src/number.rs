//! Prints numbers as JavaScript and RFC 8785 do.

use std::fmt::{self, Write};

/// The largest whole number that JavaScript holds exactly.
pub(crate) const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;

/// Fails on NaN and infinity. The digits are serde_json's, so that modules hold one printer only.
pub(crate) fn write_number(text: &mut String, value: f64) -> fmt::Result {
    if !value.is_finite() {
        return Err(fmt::Error);
    }
    let whole = value as i64;
    if whole as f64 == value && value.abs() <= MAX_SAFE_INTEGER as f64 {
        return write!(text, "{whole}");
    }
    let (digits, point) = shortest_digits(value.abs()).ok_or(fmt::Error)?;
    if value < 0.0 {
        text.push('-');
    }
    let is_plain = (-5..=21).contains(&point);
    let dot = if is_plain { point } else { 1 };
    for place in (dot - 1).min(0)..dot.max(digits.len() as i64) {
        if place == dot {
            text.push('.');
        }
        text.push(digits.get(place as usize).map_or('0', |&digit| digit.into()));
    }
    if is_plain { Ok(()) } else { write!(text, "e{:+}", point - 1) }
}

/// The digits and the power of ten for which `value` is 0.digits × 10^power.
fn shortest_digits(value: f64) -> Option<(Vec<u8>, i64)> {
    let printed = serde_json::to_string(&value).ok()?;
    let mut digits = Vec::new();
    let mut power = 0;
    let mut in_fraction = false;
    let mut rest = printed.chars();
    while let Some(symbol) = rest.next() {
        match symbol {
            'e' => {
                power += rest.as_str().parse::<i64>().ok()?;
                break;
            }
            '.' => in_fraction = true,
            '0' if digits.is_empty() => power -= i64::from(in_fraction),
            digit => {
                digits.push(digit as u8);
                power += i64::from(!in_fraction);
            }
        }
    }
    while digits.pop_if(|digit| *digit == b'0').is_some() {}
    Some((digits, power))
}

#[cfg(test)]
mod tests {
    use sameluck_rng::{Generator, Sfc32};

    #[test]
    fn numbers_are_printed_as_an_independent_printer_does() {
        let mut luck = Sfc32::new([1, 2, 3, 4]);
        let mut values = vec![0.0, f64::MAX, 5e-324, 2f64.powi(53), 2f64.powi(63)];
        for exponent in -323..=307 {
            for digits in ["1", "1.5", "9.0625", "1.2345678901234567"] {
                let value: f64 = format!("{digits}e{exponent}").parse().unwrap();
                values.extend([value.next_down(), value, value.next_up()]);
            }
        }
        for _ in 0..50_000 {
            let bits = u64::from(luck.word()) << 32 | u64::from(luck.word());
            values.extend([f64::from_bits(bits), bits as f64, (bits >> 11) as f64 / 8.0]);
        }
        for value in values.into_iter().flat_map(|value| [value, -value]) {
            let mut text = String::new();
            let printed = super::write_number(&mut text, value).ok().map(|()| text.as_str());
            let mut buffer = ryu_js::Buffer::new();
            assert_eq!(printed, value.is_finite().then(|| buffer.format(value)));
        }
    }
}
