//! The assignment problem, by the Hungarian method.

/// The largest sum of entries of a square table with one taken from each row and each column.
pub(super) fn best_total(table: &[Vec<usize>]) -> usize {
    let size = table.len();
    let mut row_prices = vec![0; size];
    // The extra column is where the path of each new row starts.
    let mut column_prices = vec![0; size + 1];
    let mut owners: Vec<Option<usize>> = vec![None; size + 1];
    for new_row in 0..size {
        owners[size] = Some(new_row);
        let mut slack = vec![i64::MAX; size];
        let mut came_from = vec![size; size];
        let mut reached = vec![false; size + 1];
        let mut column = size;
        while let Some(row) = owners[column] {
            reached[column] = true;
            let (mut least, mut nearest) = (i64::MAX, size);
            for next in (0..size).filter(|&next| !reached[next]) {
                let cost = -(table[row][next] as i64) - row_prices[row] - column_prices[next];
                if cost < slack[next] {
                    (slack[next], came_from[next]) = (cost, column);
                }
                if slack[next] < least {
                    (least, nearest) = (slack[next], next);
                }
            }
            for other in 0..=size {
                match owners[other] {
                    Some(owner) if reached[other] => {
                        row_prices[owner] += least;
                        column_prices[other] -= least;
                    }
                    _ => slack[other] -= least,
                }
            }
            column = nearest;
        }
        while column != size {
            owners[column] = owners[came_from[column]];
            column = came_from[column];
        }
    }
    (0..size).filter_map(|column| Some(table[owners[column]?][column])).sum()
}
