//! CSV exports and spreadsheets.

use super::{check, check_settled, parse};

#[test]
fn a_header_gives_the_columns_in_any_order() {
    for list in [
        "Count,Tradelist Count,Name,Edition\n4,0,\"Ezuri, Leader\",SOM\n2,1,Fog,M10",
        "Name,Set code,Collector number,Quantity\n\"Ezuri, Leader\",SOM,119,4\nFog,M10,182,2",
        "sep=;\nMy elves;;\n\n#;Card;Qty\n1;Ezuri, Leader;4,0\n2;Fog;2x\n;Total;6",
        "Card Name\tAmount\tNote\nEzuri, Leader\t4\t\"two\nlines\"\nFog\t2\t",
        "Count, Name\r\n4, Ezuri, Leader\r\nCount, Name\r\n2, Fog\r\nTotal, 6",
    ] {
        check(list, "4 Ezuri, Leader; 2 Fog");
        assert!(parse(list).warnings().is_empty(), "{list}");
    }
}

#[test]
fn without_a_header_the_cells_give_the_columns() {
    for list in [
        "4,Ezuri, Leader\n2,Fog,M10,182",
        "\"4\",\"Ezuri, Leader\"\n\"2\",\"Fog\"",
        "Ezuri, Leader;4\nFog;2",
        "Elves,\n4,\"Ezuri, Leader\"\n2 Fog",
        "\"4 Ezuri, Leader\"\n2 Fog",
    ] {
        check(list, "4 Ezuri, Leader; 2 Fog");
    }
}

#[test]
fn a_column_or_a_row_gives_the_section() {
    for list in [
        "Board,Qty,Name,Commander\nmain,1,Ezuri,True\nmain,9,Forest,False\nside,2,Fog,\nmaybe,1,Opt,",
        "section,count,name\ncommanders,1,Ezuri\nlands,9,Forest\noutside,2,Fog",
        "Quantity,Name,Category\n1,Ezuri,Commander\n9,Forest,\"Tokens,Maybeboard\"\n2,Fog,Sideboard",
        "Commander,Ezuri\n\nName,Main,Sideboard\nForest,9,\nFog,,2",
        "Commander,\n1,Ezuri\n,\n9,Forest\nSideboard,2\n2,Fog",
        "Commander\t1\tEzuri\n9\tForest\nSB:\t2\tFog",
    ] {
        check(list, "9 Forest | 2 Fog | 1 Ezuri");
    }
}

#[test]
fn a_table_is_settled_like_any_list() {
    check_settled("Count,Name\n60,Plains\n\n15,Shock", [60, 15, 0], &[]);
    check_settled("Name,Qty,Sideboarded\nPlains,99,No\nOld King,1,Yes", [99, 0, 1], &[]);
}

#[test]
fn a_row_that_is_in_doubt_has_a_warning() {
    check_settled("Name,Set\nPlains,ZNR\nShock,M21", [2, 0, 0], &[1]);
    check_settled("Nb,Titre\n60,Plains", [60, 0, 0], &[1]);
    check_settled("4,Shock\nCount,Name\n60,Plains", [60, 0, 0], &[1]);
    check_settled("Count,Name,Set\n59,Plains,ZNR\n,Shock,M21", [60, 0, 0], &[3]);
    check_settled("Board,Qty,Name\nmain,59,Plains\nwishes,1,Shock", [60, 0, 0], &[3]);
}
