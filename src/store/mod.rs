//! Values and facts in their run-time form. Knows nothing of plans.

mod beliefs;
mod heap;
mod pocket;
mod row_set;
mod symbols;
mod table;
mod val;

pub use beliefs::{Beliefs, Level, RelationId, Shape};
pub use heap::{Heap, Values, ValuesMut};
pub use pocket::Tag;
pub use row_set::RowSet;
pub use symbols::{Content, Intern, Symbols};
pub use table::{Key, MOST_INDEXES};
pub use val::{Args, Row, Val, hash_vals};
