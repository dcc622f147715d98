"""Each case is a few examples, then values with the output that the rule must give for them."""

import pytest

from joinwright.rules import Rule, learn_rule


def case(name, examples, expected):
    def pairs(text):
        rows = (line.split(" => ") for line in text.split(" || "))
        return [
            (tuple(a.split(" & ")) if " & " in a else a, None if b == "None" else b)
            for a, b in rows
        ]

    return pytest.param(pairs(examples), pairs(expected), id=name)


TEXT = [
    case(
        "one example of another format, whose initial is no literal",
        "Ann Lee => alee || Bob Ray => bray || Cy Fox => cfox || Dan D'Arcy => ddarcy"
        " || Prof. Gil Moor => gmoor || Hal Ian Orr => horr || Stone, Kim => kstone",
        "Ida Graf => igraf || Marsh, Jo => jmarsh",
    ),
    case(
        "accents in one example and marks in another",
        "Ann Lee => alee || Bob Ray => bray || Cy Fox => cfox || Dan Núñez => dnunez"
        " || Eve D'Arcy => edarcy || Prof. Gil Moor => gmoor || Hal Ian Orr => horr",
        "Ida Gräf => igraf || Jo O'Día => jodia || Plato => None",
    ),
    case(
        "small words",
        "the lord of the rings => The Lord of the Rings || war and peace => War and Peace"
        " || a tale of two cities => A Tale of Two Cities",
        "gone with the wind => Gone with the Wind || of mice and men => Of Mice and Men",
    ),
    case(
        "titles",
        "Dr. Ann Lee => Ann Lee || Bob Ray => Bob Ray || Mrs. Cy Fox => Cy Fox"
        " || Mr Dan Orr => Dan Orr",
        "Prof. Eve Ng => Eve Ng || Fay Li => Fay Li || Ms Gil Po => Gil Po",
    ),
    case(
        "suffix",
        "Ann Lee Jr. => Lee || Bob Ray => Ray || Cy D Fox III => Fox || Dan E Orr => Orr",
        "Eve Ng Sr. => Ng || Fay G Li => Li || Al Po II => Po",
    ),
    case(
        "legal",
        "Acme Inc. => Acme || Big Red LLC => Big Red || Cog Pin, Ltd. => Cog Pin"
        " || Delta Works => Delta Works",
        "Echo Labs LLC => Echo Labs || Fox Glass => Fox Glass || Gum, Inc. => Gum",
    ),
    case(
        "apostrophe login",
        "Seán O'Neil => soneil || Zoë van Dam => zvandam || Al Smith-Po => asmithpo",
        "René D'Arc => rdarc || Jo de la Cruz => jdelacruz",
    ),
    case(
        "email mask",
        "ann.lee@a.com => a***@a.com || bo@b.org => b***@b.org",
        "cyrus@c.net => c***@c.net",
    ),
    case(
        "json",
        '{"a": 1, "name": "Bo Li", "z": 2} => Bo Li || {"name": "Cy", "q": "x"} => Cy',
        '{"k": "v", "name": "Di O\'Ng"} => Di O\'Ng || {"k": "v"} => None',
    ),
    case(
        "query",
        "/p?x=1&id=77&y=2 => 77 || /q?id=ab5 => ab5",
        "/r?z=3&w=4&id=9x&k=1 => 9x || /s?x=1 => None",
    ),
    case(
        "web prefix",
        "https://www.a.com/x => a.com || http://b.org => b.org",
        "www.e.co.uk/y => e.co.uk",
    ),
    case(
        "no delimiter", "jo@a.org => jo || kim.l@b.org => kim.l", "x@y.net => x || no email => None"
    ),
    case("postcode", "sw1a1aa => SW1A 1AA || m11ae => M1 1AE", "b338th => B33 8TH"),
    case(
        "login",
        "Ada Lovelace => a.lovelace || Alan Turing => a.turing",
        "Grace B Hopper => g.hopper || Euclid => None ||  => None",
    ),
    case("swap names", "Okri, Ben => Ben Okri", "De Vries, Anne Marie => Anne Marie De Vries"),
    case(
        "field",
        "a1;red;7 => red || b22;dark blue;81 => dark blue",
        ";green;3 => green || c;;3 => None",
    ),
    case(
        "between brackets",
        "Tea (green) 2kg => green || Rice (long grain) => long grain",
        "Oil (olive), 1l => olive || Salt => None",
    ),
    case(
        "after a label",
        "id=7 user=kim ok => kim || user=lou id=12 => lou || x=1 y=2 user=pat => pat",
        "z=9 user=sam t=3 => sam || id=4 => None",
    ),
    case(
        "code anywhere",
        "see PO-1182 today => PO-1182 || PO-77 is late => PO-77 || 2 boxes, PO-903 => PO-903",
        "5 of PO-12, thanks => PO-12 || room 12 => None",
    ),
    case(
        "extension",
        "a/b/report.final.pdf => pdf || notes.txt => txt",
        "x.y/z.tar.gz => gz || README => None",
    ),
    case(
        "file name",
        "C:\\docs\\a.txt => a || D:\\x\\y\\plan 2.doc => plan 2",
        "E:\\q\\r\\s\\tax.xls => tax",
    ),
    case(
        "host",
        "https://example.org/a/b => example.org || http://www.example.com/x?q=1 => www.example.com",
        "https://docs.example.net/ => docs.example.net",
    ),
    case(
        "initials",
        "portable network graphics => PNG || random access => RA",
        "read only memory card => ROMC",
    ),
    case(
        "dotted initials",
        "Mary Ann Evans => M.A.E. || Jane Austen => J.A.",
        "John Ronald Reuel Tolkien => J.R.R.T.",
    ),
    case(
        "initials but the last",
        "Mary Ann Evans => M. A. Evans || Jane Austen => J. Austen",
        "John Ronald Reuel Tolkien => J. R. R. Tolkien",
    ),
    case(
        "title case",
        "ROSA PARKS => Rosa Parks || emil o'hara-lind => Emil O'Hara-Lind",
        "ÉLISE DE WIT => Élise De Wit",
    ),
    case(
        "camel case",
        "order_line_id => orderLineId || unit_price => unitPrice",
        "a_long_column_name => aLongColumnName",
    ),
    case(
        "snake case",
        "orderLineId => order_line_id || unitPrice => unit_price",
        "veryLongColumnName => very_long_column_name",
    ),
    case(
        "slug",
        "Hello, Big World! => hello-big-world || Tea and Cake => tea-and-cake",
        "What now? Part 2 => what-now-part-2",
    ),
    case(
        "accents",
        "Zoë Müller => zoe.muller || José Peña => jose.pena",
        "Łukasz Dvořák => lukasz.dvorak",
    ),
    case(
        "tags", "<p>One <b>two</b></p> => One two || <i>x</i> y => x y", "a<br>b <u>c</u> => ab c"
    ),
    case("spaces", "a   b c => a b c || one  two => one two", "p  q    r s => p q r s"),
    case("reverse", "stressed => desserts || drawer => reward", "abc 12 => 21 cba"),
    case(
        "words backwards",
        "a.b.c => c.b.a || www.example.org.uk => uk.org.example.www",
        "x.y => y.x",
    ),
    case("pad", "7 => 0007 || 315 => 0315", "42 => 0042 || 12345 => 12345 || n/a => None"),
    case("pad in a code", "A-7 => A-007 || BC-45 => BC-045", "D-123 => D-123 || EF-1 => EF-001"),
    case(
        "mask",
        "4000123412341234 => ************1234 || 400012345678 => ********5678",
        "40001111222233 => **********2233",
    ),
    case(
        "phone mask",
        "2025550143 => 202-555-0143 || (303) 555 0188 => 303-555-0188",
        "404.555.0111 => 404-555-0111 || 55501234 => None",
    ),
    case(
        "groups",
        "AB12CD34 => AB12 CD34 || 123456789012 => 1234 5678 9012",
        "ZZ99YY88XX77W => ZZ99 YY88 XX77 W",
    ),
    case(
        "word swaps",
        "4 Elm St => 4 Elm Street || 9 Oak Rd => 9 Oak Road || 71 Long Ash St => 71 Long Ash Street"
        " || 2 Fir Rd West => 2 Fir Road West",
        "8 Yew St North => 8 Yew Street North || 3 Stone Rd => 3 Stone Road",
    ),
    case(
        "small lookup",
        "k1 r => k1 red || k2 g => k2 green || k3 b => k3 blue || k4 r => k4 red"
        " || k5 g => k5 green || k6 b => k6 blue",
        "k7 g => k7 green",
    ),
    case(
        "reference table",
        "Lyon (France) => FR || Porto (Portugal) => PT || Graz (Austria) => AT",
        "Basel (Switzerland) => CH || Oz (Nowhere) => None",
    ),
    case(
        "place names",
        "Acme Works San Diego => San Diego || Bolt Co Denver => Denver || Nut Ltd Reno => Reno",
        "Cog Inc Salt Lake City => Salt Lake City || Pin Bros Tulsa => Tulsa",
    ),
    case(
        "columns",
        "Ada & Lovelace & 1815 => LOVELACE, Ada (15) || Alan & Turing & 1912 => TURING, Alan (12)",
        "Kurt & Gödel & 1906 => GÖDEL, Kurt (06)",
    ),
    case(
        "empty columns",
        "Ann & B & Cole => Ann B Cole || Dev &  & Eze => Dev Eze",
        " & G & Hart => G Hart ||  &  &  => None",
    ),
    case(
        "two formats",
        "Okri, Ben => Ben || Ali Smith => Ali || Tan, Amy => Amy || Zadie Smith => Zadie",
        "Ng, Celeste => Celeste || Ian Banks => Ian",
    ),
    case(
        "fallback",
        "Bo Li, PhD => PhD || Al Ray => none || Cy Young, MD => MD || Di Fox => none",
        "Ed Poe, DDS => DDS || Flo Rida => none",
    ),
]

NUMBERS = [
    case(
        "minus signs",
        "(1,200.50) => -1200.50 || 300.00 => 300.00 || 45.10- => -45.10",
        "(7.00) => -7.00 || 1,000.00- => -1000.00",
    ),
    case(
        "zip",
        "2134 => 02134 || 98052-6399 => 98052 || 501 => 00501 || 60614 => 60614",
        "7030-1234 => 07030 || 10001 => 10001",
    ),
    case("hours", "1:30 => 1.5 || 2:15 => 2.25", "0:45 => 0.75"),
    case("cents", "1999 => $19.99 || 5 => $0.05", "120000 => $1200.00"),
    case("money", "$1,234.50 => 1234.50 || $7.00 => 7.00", "$3 => 3.00 || free => None"),
    case(
        "units by word",
        "12 kg => 12000 || 3 g => 3 || 1.5 kg => 1500 || 250 g => 250",
        "2 kg => 2000 || 40 g => 40 || 3 lb => None",
    ),
    case(
        "grouping",
        "1234567.8 => 1,234,567.80 || 12 => 12.00",
        "-9876.545 => -9,876.55 || abc => None",
    ),
    case(
        "decimal comma",
        "1.234,56 => 1234.56 || 7,5 => 7.5",
        "12.345.678,9 => 12345678.9 || 1.500 => 1500",
    ),
    case("to decimal comma", "1234.5 => 1.234,50 € || 0.75 => 0,75 €", "1000000 => 1.000.000,00 €"),
    case(
        "currency", "$1,200.50 => 1200.5 || ($35.00) => -35", "$7 => 7 || ($1,000.25) => -1000.25"
    ),
    case("round", "3.14159 => 3.14 || 2.71828 => 2.72", "1.005 => 1.01 || 7 => 7.00"),
    case("round to a step", "23 => 25 || 41 => 40 || 87 => 85", "98 => 100 || 2 => 0"),
    case("range", "34 => 30-39 || 7 => 0-9", "120 => 120-129"),
    case("range from one", "34 => 26-50 || 75 => 51-75 || 3 => 1-25", "100 => 76-100"),
    case("percent", "0.256 => 25.6% || 0.5 => 50.0%", "1.23456 => 123.5%"),
    case("from percent", "12.5% => 0.125 || 3% => 0.03", "250% => 2.5"),
    case("hexadecimal", "255 => 0xff || 4096 => 0x1000", "48879 => 0xbeef"),
    case("binary", "1101 => 13 || 100000 => 32", "111 => 7 || 12 => None"),
    case("colour", "#FF8000 => 255, 128, 0 || #0A141E => 10, 20, 30", "#ABCDEF => 171, 205, 239"),
    case("to colour", "255, 128, 0 => #FF8000 || 10, 20, 30 => #0A141E", "171, 5, 239 => #AB05EF"),
    case("roman", "14 => XIV || 1990 => MCMXC", "3888 => MMMDCCCLXXXVIII || 0 => None"),
    case("from roman", "Act IV => 4 || Act XII => 12", "Act XLIX => 49"),
    case("ordinal", "1 => 1st || 22 => 22nd", "113 => 113th || 43 => 43rd"),
    case("known unit", "3 nmi => 5.56 km || 40 nmi => 74.08 km", "1000 nmi => 1852.00 km"),
    case("temperature", "212 => 100.0 || 50 => 10.0 || 99 => 37.2", "-40 => -40.0"),
    case("fitted line", "10 => 37.5 || 4 => 18 || 7 => 27.75", "100 => 330"),
    case("product", "3 & 2.50 => 7.50 || 12 & 0.99 => 11.88", "7 & 1.10 => 7.70"),
    case("fraction", "3/8 => 0.375 || 1 1/2 => 1.5", "7/4 => 1.75 || 1/0 => None"),
    case("abbreviate", "1530 => 1.5K || 27400000 => 27.4M", "8120000000 => 8.1B"),
    case("expand", "1.5k => 1500 || 2M => 2000000", "0.3B => 300000000 || 12 => 12"),
    case("scientific", "12345 => 1.23e+04 || 0.00456 => 4.56e-03", "99960 => 1.00e+05"),
    case("feet and inches", "5'11\" => 71 || 6'2\" => 74 || 4'0\" => 48", "5'3\" => 63"),
    case(
        "threshold",
        "12 => minor || 40 => adult || 17 => minor || 18 => adult || 3 => minor || 75 => adult",
        "9 => minor || 55 => adult",
    ),
    case("word count", "one two three => 3 || a b => 2 || x y z w v => 5", "p q r s => 4"),
]

DATES = [
    case(
        "fiscal year",
        "2021-04-15 => FY22 || 2021-03-02 => FY21 || 2019-11-30 => FY20",
        "2023-04-01 => FY24 || 2024-03-31 => FY24",
    ),
    case(
        "rearranged",
        "2021-03-04 => 04/03/2021",
        "2020-12-25 => 25/12/2020 || 2020-13-45 => None || n/a => None",
    ),
    case(
        "to ISO", "7 March 2021 => 2021-03-07", "25 Dec 1999 => 1999-12-25 || 31 April 2020 => None"
    ),
    case("day first", "25/3/21 => March 25, 2021", "4/5/99 => May 4, 1999"),
    case("weekday", "2024-02-29 => Thu 29th Feb", "2023-10-01 => Sun 1st Oct"),
    case(
        "many layouts",
        "2020-01-15 => 15.01.2020 || Feb 3, 2019 => 03.02.2019",
        "9 June 2001 => 09.06.2001 || 20180704 => 04.07.2018",
    ),
    case("quarter", "2021-05-17 => Q2 2021 || 2019-12-01 => Q4 2019", "2020-07-01 => Q3 2020"),
    case("month only", "Mar 2020 => 2020-03 || November 1987 => 1987-11", "Jan 2001 => 2001-01"),
    case(
        "foreign months",
        "3 janvier 2020 => 2020-01-03 || 17 août 2019 => 2019-08-17",
        "9 mars 2001 => 2001-03-09",
    ),
    case(
        "end of month",
        "2021-02-10 => 2021-02-28 || 2020-07-04 => 2020-07-31",
        "2024-02-01 => 2024-02-29",
    ),
    case(
        "days later",
        "2021-02-10 => 2021-02-24 || 2020-07-25 => 2020-08-08",
        "2023-12-30 => 2024-01-13",
    ),
    case(
        "days between",
        "2021-01-01 & 2021-03-01 => 59 || 2020-05-10 & 2020-05-17 => 7",
        "2019-12-31 & 2020-12-31 => 366",
    ),
    case(
        "12 hours",
        "18:05 => 6:05 PM || 09:30 => 9:30 AM",
        "00:10 => 12:10 AM || 12:00 => 12:00 PM || 25:00 => None",
    ),
    case("24 hours", "6:05 pm => 18:05 || 7:30 am => 07:30", "12:15 am => 00:15 || 9pm => 21:00"),
    case("time range", "09:47 => 09:45-10:00 || 14:03 => 14:00-14:15", "23:50 => 23:45-00:00"),
    case(
        "time zone",
        "2021-03-04 22:10 => 2021-03-05 03:40 || 2020-06-01 08:00 => 2020-06-01 13:30",
        "2019-12-31 20:00 => 2020-01-01 01:30",
    ),
    case("from epoch", "1600000000 => 2020-09-13 12:26:40", "946684800 => 2000-01-01 00:00:00"),
    case("to epoch", "2020-09-13 12:26:40 => 1600000000", "2000-01-01 00:00:00 => 946684800"),
    case("to duration", "3725 => 1:02:05 || 59 => 0:00:59", "90000 => 25:00:00"),
    case("from duration", "1h 30m => 90 || 45m => 45 || 2h => 120", "3h 5m => 185"),
    case("minutes and seconds", "3:25 => 205 || 10:00 => 600", "0:07 => 7"),
]

CASES = [*TEXT, *NUMBERS, *DATES]


def learned(examples, expected):
    return learn_rule(examples, [value for value, _ in expected])


@pytest.mark.parametrize(("examples", "expected"), CASES)
def test_a_rule_carries_over_to_new_values(examples, expected):
    rule = learned(examples, expected)
    values, outputs = zip(*examples, *expected, strict=True)
    assert rule.apply(values) == list(outputs), str(rule)
    assert Rule.from_json(rule.to_json()) == rule


def test_learned_rules_run_in_every_engine(engine):
    for examples, expected in (case.values for case in CASES):
        rule = learned(examples, expected)
        rows = [v if isinstance(v, tuple) else (v,) for v, _ in (*examples, *expected)]
        assert engine(rule, ["m", "b", "c"][: rule.columns], rows) == rule.apply(rows), str(rule)
