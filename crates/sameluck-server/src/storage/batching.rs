//! Lets requests that wait at the same time share their statements, and their wait for the disk.
//!
//! A batch is whatever has arrived while the last one ran, so a lone request waits for nothing.
//! It starts after its requests came, so unlike a cache it never gives an old answer.

use tokio::sync::{mpsc, oneshot};

use super::Store;

const MOST_IN_A_BATCH: usize = 64;

/// Work of which the store can do several at once.
pub(super) trait Batched: Clone + Send + Sync + 'static {
    type Answer: Send;

    /// An answer for each of `batch`, in order.
    fn answer_all(
        store: &Store,
        batch: Vec<Self>,
    ) -> impl Future<Output = sqlx::Result<Vec<Self::Answer>>> + Send;

    async fn answer_alone(self, store: &Store) -> sqlx::Result<Self::Answer> {
        Self::answer_all(store, vec![self]).await?.pop().ok_or(sqlx::Error::RowNotFound)
    }
}

type Waiting<T> = (T, oneshot::Sender<<T as Batched>::Answer>);

/// Until it is started, each request is answered alone.
#[derive(Clone)]
pub(super) struct Batcher<T: Batched>(Option<mpsc::Sender<Waiting<T>>>);

impl<T: Batched> Default for Batcher<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Batched> Batcher<T> {
    /// Its task ends when it is dropped.
    pub fn start(store: Store) -> Self {
        let (sender, mut receiver) = mpsc::channel::<Waiting<T>>(MOST_IN_A_BATCH);
        tokio::spawn(async move {
            let mut waiting = Vec::new();
            while receiver.recv_many(&mut waiting, MOST_IN_A_BATCH).await > 0 {
                let (batch, senders): (Vec<_>, Vec<_>) = waiting.drain(..).unzip();
                let answers = T::answer_all(&store, batch).await.unwrap_or_default();
                for (sender, answer) in senders.into_iter().zip(answers) {
                    let _ = sender.send(answer);
                }
            }
        });
        Self(Some(sender))
    }

    /// If its batch fails, `request` is tried alone, so that one bad request fails no other.
    pub async fn ask(&self, store: &Store, request: T) -> sqlx::Result<T::Answer> {
        let (sender, receiver) = oneshot::channel();
        if let Some(queue) = &self.0
            && queue.send((request.clone(), sender)).await.is_ok()
            && let Ok(answer) = receiver.await
        {
            return Ok(answer);
        }
        request.answer_alone(store).await
    }
}
