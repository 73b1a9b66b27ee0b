use core::{fmt, ops::Deref};

/// A short seed that needs no allocator. It dereferences to `str`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SeedText {
    bytes: [u8; 32],
    length: usize,
}

struct Writer(SeedText);

impl fmt::Write for Writer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let end = self.0.length + text.len();
        let room = self.0.bytes.get_mut(self.0.length..end).ok_or(fmt::Error)?;
        room.copy_from_slice(text.as_bytes());
        self.0.length = end;
        Ok(())
    }
}

impl SeedText {
    pub(crate) fn format(text: fmt::Arguments<'_>) -> Self {
        let mut writer = Writer(Self { bytes: [0; 32], length: 0 });
        fmt::write(&mut writer, text).expect("dates and fresh seeds have at most 32 bytes");
        writer.0
    }

    /// The seed.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.length]).expect("only whole strings were written")
    }
}

impl Deref for SeedText {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl fmt::Display for SeedText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for SeedText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
