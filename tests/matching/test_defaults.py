"""What the default settings must and must not match, in references of a few rows."""

import pytest

import joinwright as jw

OTHERS = ["Pemberly Glassworks", "Hallam Quarry", "Juniper Freight", "Tiverton Dairy"]

SAME = [
    # case, accents, width, spacing, word order
    ("zoë müller", "Zoe Muller"),
    ("STRASSE DES FRIEDENS", "Straße des Friedens"),
    ("Lodz", "Łódź"),
    ("Ｋａｎｔｏ　７７", "Kanto 77"),
    ("  Fern\u00a0 Hollow\u200b ", "Fern Hollow"),
    ("FernHollow", "Fern Hollow"),
    ("Hollow, Fern", "Fern Hollow"),
    ("CafÃ© RenÃ©e", "Café Renée"),
    ("O’Dwyer & Sons", "O'Dwyer and Sons"),
    ("Brightwash™ Detergent", "Brightwash Detergent"),
    ("赵文海先生", "赵文海"),
    ("赵 文海女士", "赵文海"),
    ("森田花子", "森田花子様"),
    # typos
    ("6 Ospery Rd, Whitmoor", "6 Osprey Road, Whitmoor"),
    ("Wexcombe Brewrey", "Wexcombe Brewery"),
    ("Wexcmbe Brewery", "Wexcombe Brewery"),
    ("Marguerite Dellacroix", "Marguerite Delacroix"),
    ("anna.lindqvist@example.org", "anna.lindquist@example.org"),
    ("Kensingtn", "Kensington"),
    ("Brewery, Wexcomb", "Wexcombe Brewery"),
    ("Nothern Lights Cafe", "Northern Lights Cafe"),
    ("Sorrel Pump X200 Delux", "Sorrel Pump X-200 Deluxe"),
    # abbreviations, acronyms, initials, nicknames
    ("Ardent Mfg. Co.", "Ardent Manufacturing Company"),
    ("Ardent Tools", "Ardent Tools GmbH"),
    ("Univ. of Calderon", "University of Calderon"),
    ("St. Brendan's Hospital", "Saint Brendan's Hospital"),
    ("WCHA", "Western Coastal Housing Association"),
    ("Royal Society of Cartographers", "RSC"),
    ("T. Okonjo", "Tunde Okonjo"),
    ("Okonjo, T.", "Tunde Okonjo"),
    ("Tunde A. Okonjo", "Tunde Okonjo"),
    ("Catherine Farthing", "Katherine Farthing"),
    ("Mike Farthing", "Michael Farthing"),
    ("12 N Alder Ave Apt 3", "12 North Alder Avenue, Apartment 3"),
    ("Fifth Street Deli", "5th St Deli"),
    ("Ember Saga 3", "Ember Saga III"),
    ("refund from Calloway on monday", "Calloway"),
    # numbers, codes, dates, phones
    ("912", "000912"),
    ("ORD-912", "ORD-000912"),
    ("4410.0", "4410"),
    ("1,250.50", "1250.5"),
    ("$1,250.50", "1250.5"),
    ("(1,200.00)", "-1200"),
    ("Tonic .5 mg", "Tonic 0.5mg"),
    ("Q1 2021", "2021 Q1"),
    ("3 Elm Rd Flat 12", "Flat 12, 3 Elm Road"),
    ("1.250,50", "1250.50"),
    ("7 March 2019", "2019-03-07"),
    ("Mar 7th, 2019", "2019-03-07"),
    ("25/12/19", "December 25, 2019"),
    ("2019年3月7日", "2019-03-07"),
    ("2019-03-07T00:00:00", "7-Mar-2019"),
    ("+44 (0)20 7946 0321", "020 7946 0321"),
    ("1-919-555-0188", "(919) 555-0188"),
    ("919.555.0188", "+1 919 555 0188"),
    ("r", "R"),
    # other scripts
    ("ООО Берёзка", "Березка ООО"),
    ("Владимир Соколв", "Владимир Соколов"),
    ("ΟΔΥΣΣΕΑΣ", "Οδυσσέας"),
    ("مُحَمَّد علي", "محمد علي"),
    ("海桐机械", "海桐机械有限公司"),
    ("한빛 전자", "한빛전자"),
    ("ｻｸﾗﾊﾟﾝ", "サクラパン"),
    ("राम  कुमार", "राम कुमार"),
]

DIFFERENT = [
    ("18 Larkfield St Whitmoor 40417", "18 Larkfield Avenue, Whitmoor 40417"),
    ("18 Larkfield Dr, Whitmoor", "18 Larkfield Road, Whitmoor"),
    ("6 Osprey Rd Apt 31 Whitmoor 40417", "6 Tannery Road, Apartment 31, Whitmoor 40417"),
    ("6 West Osprey Street, Whitmoor 40417", "6 Park Street, Whitmoor 40417"),
    ("赵文海", "赵海文"),
    ("INV-000123", "INV-000124"),
    ("INV-000123", "INV-001230"),
    ("INV-000123", "CRN-000123"),
    ("AB12CD", "AB12CE"),
    ("SKU-RED-ABCD", "SKU-RED-ABDC"),
    ("Sorrel Pump X200", "Sorrel Pump X300"),
    ("Sorrel Pump X200", "Sorrel Pump X200B"),
    ("Sorrel Pump", "Sorrel Pump 2"),
    ("Ember Saga II", "Ember Saga III"),
    ("Ember Saga", "Ember Saga V"),
    ("Hepatitis A vaccine", "Hepatitis B vaccine"),
    ("Studio Plan", "Studio Plan C"),
    ("Grade B+", "Grade B"),
    ("Grade B+", "Grade B-"),
    ("C#", "C"),
    ("C++ Primer", "C Primer"),
    ("Offset -4 mm", "Offset 4 mm"),
    ("-15", "15"),
    ("1.5 l bottle", "15 l bottle"),
    ("Runtime 3.10", "Runtime 3.1"),
    ("Room 3 Floor 12", "Room 12 Floor 3"),
    ("Lot 1-12", "Lot 11-2"),
    ("10.1.11.111", "10.11.1.111"),
    ("Fee $40", "Fee €40"),
    ("Codeine 30 mg", "Codeine 30 mcg"),
    ("North Caddon Library", "South Caddon Library"),
    ("East Caddon", "Caddon"),
    ("14 W Alder Ave", "14 East Alder Ave"),
    ("Northfield Clinic", "Southfield Clinic"),
    ("Caddon Men's Rowing", "Caddon Women's Rowing"),
    ("Payroll June", "Payroll July"),
    ("Ocular hypertension", "Ocular hypotension"),
    ("Active accounts", "Inactive accounts"),
    ("Owen Tarrant Jr.", "Owen Tarrant Sr."),
    ("Owen Tarrant", "Megan Tarrant"),
    ("Owen Tarrant", "Owen Blackwood"),
    ("Mark Ellison", "Mary Ellison"),
    ("Maria Ellison", "Mario Ellison"),
    ("Jon Ellison", "Joan Ellison"),
    ("Mr J Ellison", "Mrs J Ellison"),
    ("山田太郎", "山田次郎"),
    ("Ardent UK Ltd", "Ardent US Ltd"),
    ("ABC Haulage", "ABD Haulage"),
    ("EUR/USD", "USD/EUR"),
    ("Caddon to Essary", "Essary to Caddon"),
    ("3 Elm Rd Flat 12", "Flat 3, 12 Elm Road"),
    ("Lot 3-12", "Lot 12-3"),
    ("(1,200.00)", "1,200.00"),
    ("$40", "€40"),
    ("anna.berg@example.org", "hanna.berg@example.org"),
    ("jmoss@example.org", "kmoss@example.org"),
    ("Sorrel Phone 14", "Sorrel Phone 14 Pro"),
    ("Senior Analyst", "Analyst"),
    ("12 Alder Road", "12 Alder Street"),
    ("TBD", "The Bread Depot"),
    ("unknown", "Unknown Shores Ltd"),
    ("P. Tarrant", "Owen Tarrant"),
    ("Bank of Lorrin", "Bank of Essary"),
    ("Vexley Holdings Ltd", "Orrin Holdings Ltd"),
    ("2019-03-07", "2019-07-03"),
    ("7 March 2019", "8 March 2019"),
    ("2019-03-07 09:30", "2019-03-07 21:30"),
    ("(919) 555-0188", "(919) 555-0189"),
    ("+44 20 7946 0321", "+33 20 7946 0321"),
    ("R", "S"),
    ("QRT", "QRS"),
    ("李明华", "李明杰"),
    ("김민수", "김민주"),
    ("海桐机械一厂", "海桐机械二厂"),
    ("ハン", "パン"),
    ("???", "!!!"),
]

TIED = [
    ("T. Okonjo", ["Tunde Okonjo", "Temi Okonjo"]),
    ("Caddon", ["Caddon, Kent", "Caddon, Fife"]),
    ("acme", ["ACME", "Acme"]),
    ("7", ["007", "07"]),
    ("Jon Marle", ["Jon Marley", "Jon Marles"]),
    ("03/04/2021", ["2021-03-04", "2021-04-03"]),
    ("WCA", ["West Coast Archers", "Welsh Canoe Alliance"]),
]


@pytest.mark.parametrize(("value", "target"), SAME)
def test_one_thing_written_differently_matches(value, target):
    assert jw.match([value], [target, *OTHERS])["match"].to_list() == [target]


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_look_alikes_do_not_match(one, other):
    for value, target in ((one, other), (other, one)):
        assert jw.match([value], [target, *OTHERS])["match"].to_list() == [None]
        assert jw.match([value], [target])["match"].to_list() == [None]


@pytest.mark.parametrize(("value", "targets"), TIED)
def test_ties_are_ambiguous(value, targets):
    found = jw.match([value], [*targets, *OTHERS]).row(0, named=True)
    assert (found["match"], found["status"]) == (None, "ambiguous")
    assert {found["candidate"], found["runner_up"]} == set(targets)


def test_another_row_does_not_break_a_tie():
    found = jw.match(["T. Okonjo", "Temi Okonjo"], ["Tunde Okonjo", "Temi Okonjo", *OTHERS])
    assert found["status"].to_list() == ["ambiguous", "matched"]


def test_an_exact_match_wins():
    found = jw.match(["Acme", "RÉSUMÉ"], ["ACME", "Acme", "Acme.", "resume", "résumé"])
    assert found["match"].to_list() == ["Acme", "résumé"]
    assert (found["confidence"][0], found["method"][0]) == (1, "identity")


def test_blanks_never_match():
    blanks = [None, "", "  ", "\t\u00a0", "\u200b", float("nan")]
    found = jw.match(blanks, [*blanks, "a"], best_guess=True)
    assert set(found["status"]) == {"blank"}
    assert found["match"].null_count() == len(blanks)


@pytest.mark.parametrize("step", [2, 7])
@pytest.mark.parametrize("count", [12, 3000])
def test_missing_invoices_never_match_their_neighbours(count, step):
    invoices = [f"INV-{number:06}" for number in range(100, 100 + count)]
    assert (
        jw.match(invoices[::step], sorted(set(invoices) - set(invoices[::step])))["match"].count()
        == 0
    )


@pytest.mark.parametrize(
    ("values", "options", "wanted"),
    [
        (["03/04/2021"], {}, None),
        (["03/04/2021"], {"day_first": True}, "3 April 2021"),
        (["03/04/2021", "25/04/2021"], {}, "3 April 2021"),
        (["04/03/2021", "04/25/2021"], {}, "3 April 2021"),
        (["03/04/2021", "04/25/2021"], {}, None),
        (["1,250"], {}, None),
        (["1,250"], {"decimal": "."}, "1250"),
        (["1,250", "3,5"], {}, None),
        (["1.250", "3,5"], {}, "1250"),
    ],
)
def test_day_order_and_decimal_mark_are_decided_for_the_column(values, options, wanted):
    assert jw.match(values, ["3 April 2021", "1250"], **options)["match"][0] == wanted


def test_an_exact_match_does_not_use_up_its_target():
    values = ["Lumen", "Lumen Inc.", "Lumen Corp", "Lumne", "Juniper Freight", "Juniper Frieght"]
    assert (
        jw.match(values, ["Lumen", *OTHERS])["match"].to_list()
        == ["Lumen"] * 4 + ["Juniper Freight"] * 2
    )
