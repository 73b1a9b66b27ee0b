use core::fmt;

/// The seed of game `n`, from 0, in the series that starts at `seed`: `|seed + n| mod 2³²` for a
/// whole number, and otherwise `seed`, `seed/1`, `seed/2` and so on.
///
/// ```
/// use sameluck_rng::series_seed;
///
/// assert_eq!(series_seed("4711", 2).to_string(), "4713");
/// assert_eq!(series_seed("2026-10-23", 2).to_string(), "2026-10-23/2");
/// ```
pub fn series_seed(seed: &str, n: u64) -> impl fmt::Display {
    fmt::from_fn(move |f| match numbered(seed, n) {
        Some(number) => write!(f, "{number}"),
        None if n == 0 => f.write_str(seed),
        None => write!(f, "{seed}/{n}"),
    })
}

/// `|seed + n| mod 2³²`, if `seed` is a whole number with no plus sign or leading zero.
fn numbered(seed: &str, n: u64) -> Option<u32> {
    let digits = seed.strip_prefix('-').unwrap_or(seed);
    let is_plain = seed == "0" || digits.starts_with(|first| matches!(first, '1'..='9'));
    let low_word = digits.chars().try_fold(0_u32, |word, digit| {
        Some(word.wrapping_mul(10).wrapping_add(digit.to_digit(10)?))
    });
    let low_word = low_word.filter(|_| is_plain)?;
    Some(match digits.parse::<u64>() {
        _ if digits == seed => low_word.wrapping_add(n as u32),
        Ok(magnitude) => magnitude.abs_diff(n) as u32,
        // Too large to parse, so larger than `n`.
        Err(_) => low_word.wrapping_sub(n as u32),
    })
}
