//! A replay as its client sent it. A large one stays compressed until a verifier reads it, so that it
//! takes little memory and disk while it waits.

use std::io::{self, Read, Write};

use bytes::Bytes;
use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

/// glibc gives a block of over 32 MiB straight back when it is freed, and keeps smaller ones for
/// the thread. Only the pages that are written take memory.
pub(crate) const RETURNABLE_BYTES: usize = 33 << 20;

/// Text of up to this size fits a page of the database, and is stored as it is.
pub(super) const PLAIN_BYTES: usize = 4000;

#[derive(Clone)]
pub(crate) struct SentBody {
    pub bytes: Bytes,
    pub is_gzip: bool,
}

impl SentBody {
    /// The size of the text. For gzip it is what the last four bytes state, and [`Self::text`]
    /// unpacks no more than that.
    pub fn text_bytes(&self) -> usize {
        match self.bytes.last_chunk() {
            Some(&size) if self.is_gzip => u32::from_le_bytes(size) as usize,
            _ => self.bytes.len(),
        }
    }

    pub fn sha256(&self) -> Vec<u8> {
        Sha256::digest(&self.bytes).to_vec()
    }

    pub fn text(&self) -> io::Result<Bytes> {
        if !self.is_gzip {
            return Ok(self.bytes.clone());
        }
        let stated = self.text_bytes();
        let mut text = Vec::with_capacity(RETURNABLE_BYTES);
        GzDecoder::new(&self.bytes[..]).take(stated as u64 + 1).read_to_end(&mut text)?;
        if text.len() != stated {
            return Err(io::Error::other("it does not have the size that it states"));
        }
        Ok(text.into())
    }

    /// For an operator: the text, or the bytes as they came if they cannot be unpacked.
    pub fn into_vec(self) -> Vec<u8> {
        self.text().unwrap_or(self.bytes).to_vec()
    }

    /// The form in which it is stored.
    pub async fn compressed(self) -> io::Result<Self> {
        if self.is_gzip || self.bytes.len() <= PLAIN_BYTES {
            return Ok(self);
        }
        let compressing = tokio::task::spawn_blocking(move || {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(&self.bytes)?;
            Ok(Self { bytes: encoder.finish()?.into(), is_gzip: true })
        });
        compressing.await?
    }
}
