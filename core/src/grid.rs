//! Cells, and the one grid type that every layer uses.

use std::ops::{Index, IndexMut};

/// A place on a grid, counted from 0 at the top left. Cells sort in reading order.
///
/// ```
/// use headstart_core::Cell;
///
/// assert!(Cell::new(0, 9) < Cell::new(1, 0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Rows down from the top.
    pub row: usize,
    /// Columns across from the left.
    pub col: usize,
}

impl Cell {
    /// The cell at this row and column.
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }
}

/// One value for each cell of a rectangle, stored row by row.
///
/// Indexing with a cell outside the grid panics; [`Grid::get`] does not.
///
/// ```
/// use headstart_core::{Cell, Grid};
///
/// let mut speed = Grid::filled(2, 3, 1.1);
/// speed[Cell::new(1, 0)] = 0.0;
/// assert_eq!(speed.values(), [1.1, 1.1, 1.1, 0.0, 1.1, 1.1]);
/// assert_eq!(speed.get(Cell::new(0, 3)), None);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    rows: usize,
    cols: usize,
    values: Vec<T>,
}

impl<T> Grid<T> {
    /// A grid with the same value in every cell.
    ///
    /// # Panics
    ///
    /// If `rows * cols` overflows.
    pub fn filled(rows: usize, cols: usize, value: T) -> Self
    where
        T: Clone,
    {
        let cells = rows.checked_mul(cols).expect("the grid's size overflows");
        let values = vec![value; cells];
        Self { rows, cols, values }
    }

    /// A grid of these values in reading order, or `None` unless there are `rows * cols`.
    pub fn from_values(rows: usize, cols: usize, values: Vec<T>) -> Option<Self> {
        (rows.checked_mul(cols) == Some(values.len())).then_some(Self { rows, cols, values })
    }

    /// A grid of what `value` gives for each cell, asked in reading order.
    pub fn from_fn(rows: usize, cols: usize, mut value: impl FnMut(Cell) -> T) -> Self {
        let mut values = Vec::with_capacity(rows.saturating_mul(cols));
        for row in 0..rows {
            values.extend((0..cols).map(|col| value(Cell::new(row, col))));
        }
        Self { rows, cols, values }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Whether the cell lies on the grid.
    pub fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.col < self.cols
    }

    /// The cell's value, or `None` outside the grid.
    pub fn get(&self, cell: Cell) -> Option<&T> {
        self.contains(cell).then(|| &self[cell])
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<T> {
        let cols = self.cols;
        (0..self.rows).flat_map(move |row| (0..cols).map(move |col| Cell::new(row, col)))
    }

    /// Every value, in reading order.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// Every value, in reading order, to change.
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// Gives up the values, in reading order, without copying them.
    pub fn into_values(self) -> Vec<T> {
        self.values
    }

    /// A grid of the same size holding what `change` makes of each value.
    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Grid<U> {
        Grid {
            rows: self.rows,
            cols: self.cols,
            values: self.values.iter().map(change).collect(),
        }
    }

    fn offset(&self, cell: Cell) -> usize {
        assert!(self.contains(cell), "{cell:?} is outside the grid");
        cell.row * self.cols + cell.col
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.values[self.offset(cell)]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        let offset = self.offset(cell);
        &mut self.values[offset]
    }
}
