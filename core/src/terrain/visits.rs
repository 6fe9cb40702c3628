//! What one person's search knows of the cells that it has reached. Storage is handed out a tile
//! at a time, so memory and the cost of clearing follow the search, not the grid.

use crate::Cell;

const SIDE: usize = 32;

#[derive(Clone)]
struct Tile {
    seconds: [f64; SIDE * SIDE],
    moves: [u8; SIDE * SIDE],
}

const UNVISITED: Tile = Tile {
    seconds: [f64::INFINITY; _],
    moves: [0; _],
};

pub(super) struct Visits {
    tiles_across: usize,
    /// Each place's position in `tiles`. The first tile is never written, and stands for the rest.
    directory: Vec<u32>,
    tiles: Vec<Tile>,
    used_places: Vec<usize>,
}

impl Visits {
    pub fn new(rows: usize, cols: usize) -> Self {
        let tiles_across = cols.div_ceil(SIDE);
        let directory = vec![0; tiles_across * rows.div_ceil(SIDE)];
        Self {
            tiles_across,
            directory,
            tiles: vec![UNVISITED],
            used_places: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.used_places
            .drain(..)
            .for_each(|place| self.directory[place] = 0);
        self.tiles.truncate(1);
    }

    /// The least seconds in which the cell has been reached, or infinity.
    #[inline(always)]
    pub fn seconds(&self, cell: Cell) -> f64 {
        let (place, within) = self.locate(cell);
        self.tiles[self.directory[place] as usize].seconds[within]
    }

    /// The move by which it was reached so.
    pub fn last_move(&self, cell: Cell) -> usize {
        let (place, within) = self.locate(cell);
        self.tiles[self.directory[place] as usize].moves[within].into()
    }

    #[inline(always)]
    pub fn record(&mut self, cell: Cell, seconds: f64, last_move: usize) {
        let (place, within) = self.locate(cell);
        if self.directory[place] == 0 {
            self.add_tile(place);
        }
        let tile = &mut self.tiles[self.directory[place] as usize];
        tile.seconds[within] = seconds;
        tile.moves[within] = last_move as u8;
    }

    #[cold]
    fn add_tile(&mut self, place: usize) {
        self.directory[place] = self.tiles.len() as u32;
        self.tiles.extend_from_within(..1);
        self.used_places.push(place);
    }

    #[inline(always)]
    fn locate(&self, Cell { row, col }: Cell) -> (usize, usize) {
        (
            row / SIDE * self.tiles_across + col / SIDE,
            row % SIDE * SIDE + col % SIDE,
        )
    }
}
