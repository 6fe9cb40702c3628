//! What may be wrong with some rows of a layer. Each message follows a count of rows.

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum RowFault {
    #[error(
        "with the place or the name of an earlier refuge, adding to its room; if it is the same one, remove it"
    )]
    RepeatedRefuge,
    #[error("that totals the others, counted as nobody")]
    Total,
    #[error("without coordinates, counted as off_map")]
    NoPlace,
    #[error("without a head count, counted as one person each")]
    NoCount,
    #[error("with a head count such as 1.200, which is read as a fraction and not as thousands")]
    Thousands,
    #[error("without a delay, setting out at once unless you give --delay")]
    NoDelay,
    #[error(
        "with a delay that is a small fraction; a duration that was saved as a plain number may be in days"
    )]
    TinyDelay,
    #[error("without a speed, walked at 1.1 m/s whatever the ground's own")]
    NoSpeed,
    #[error("with a door that may be narrower than --body, which its cells may still let through")]
    NarrowDoor,
    #[error(
        "with a point or a line that people may pass beside, since it takes only the cells that it touches; to close a street, draw right across it, or give a polygon"
    )]
    PassedClosure,
    #[error(
        "with a copy of a road that is not for this way of travel, which makes an exit of any road that passes under or over it"
    )]
    LeftOut,
    #[error("with a line, an area or several points, placed at the middle of its first part")]
    NotPoint,
    #[error(
        "with the shape of an earlier row but other coordinates in its columns, placed by the shape; after a join, that may be another layer's"
    )]
    SharedShape,
    #[error(
        "with a line that does not end where it starts, closed by a straight side; if it is only a front, what lies behind it counts as clear"
    )]
    OpenOutline,
    #[error("with a closed line, whose inside is not lit; to light that too, give a polygon")]
    LitRing,
    #[error("with no road or centre of a walkable cell inside, placed at the middle")]
    NoGround,
    #[error(
        "with a part that is no polygon or has no road or walkable ground, whose people are put in the other parts"
    )]
    BarePart,
    #[error(
        "with much ground that is over 100 m from where the people are put, for want of roads or of people, so no deadline allows for it; if anyone may be there, give them as points"
    )]
    Remote,
    #[error("reaching beyond the map, with all the people put in the part on the map")]
    Overhangs,
}
