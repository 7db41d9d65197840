import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from pca_widgets.data.files import read_upload

CLEAN = "name,x,y,z\nAnn,1.5,1200,-3\nBob,2.25,950,4\nCy,0.5,31000,7\n"
VALUES = [[1.5, 1200, -3], [2.25, 950, 4], [0.5, 31000, 7]]
ROWS = CLEAN.partition("\n")[2]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
SPACED = CLEAN.replace(",", " ")

SPELLINGS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", " | "),
    "markdown": "| name | x | y | z |\n|---|---|---|---|\n"
    + "".join(f"| {row.replace(',', ' | ')} |\n" for row in ROWS.split()),
    "spaces": SPACED,
    "aligned spaces": "  " + CLEAN.replace(",", "    "),
    "doubled tabs": CLEAN.replace(",", "\t").replace("Bob\t", "Bob\t\t"),
    "spaces in the header, tabs below": "name x y z\n" + ROWS.replace(",", "\t"),
    "space after commas": CLEAN.replace(",", ", "),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": SEMICOLONS,
    "decimal commas and tabs": SEMICOLONS.replace(";", "\t"),
    "decimal commas and spaces": SEMICOLONS.replace(";", " "),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"')
    .replace("2.25", '"2,25"')
    .replace("0.5", '"0,5"'),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("31000", '"31,000"'),
    "thousands points": SEMICOLONS.replace("1200", "1.200").replace("31000", "31.000"),
    "thousands spaces": SEMICOLONS.replace("1200", "1 200").replace("31000", "31\u202f000"),
    "thousands apostrophes": CLEAN.replace("1200", "1'200"),
    "currency": CLEAN.replace("1200", '"$1,200.00"').replace("950", "$950"),
    "percent": CLEAN.replace("1.5", "1.5%").replace("2.25", "2.25 %").replace("0.5", ".5%"),
    "minus sign, as Excel saves it": "\ufeff" + CLEAN.replace("-3", "−3"),
    "accountant's minus": CLEAN.replace("-3", "(3)"),
    "trailing minus": CLEAN.replace("-3", "3.0-"),
    "no units": CLEAN.replace("z\n", "z\n,-,-,-\n"),
    "exponent": CLEAN.replace("1200", "1.2E+03"),
    "all quoted": "\n".join('"' + row.replace(",", '","') + '"' for row in CLEAN.split()),
    "windows": CLEAN.replace("\n", "\r\n"),
    "classic mac": CLEAN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + CLEAN,
    "excel's hint": "sep=;\n" + SEMICOLONS,
    "title": "Survey of 2024\n\n" + CLEAN,
    "title with commas": "Survey, spring, 2024\n" + CLEAN,
    "title as wide as the table": "Survey of people, spring, north, final\n" + CLEAN,
    "padded title": "Survey,,,\n,,,\n" + CLEAN,
    "remarks above": "Survey,,,\nYear:,2024,,\nSize,3,,\n" + CLEAN,
    "title above spaces": "A survey of three people\n" + SPACED,
    "comments": "# made in 2024\n# by us\n" + CLEAN.replace("Bob", "# checked\nBob"),
    "blank rows": "\n\n" + CLEAN.replace("\n", "\n\n") + "  \n",
    "padded blank rows": CLEAN.replace("\nBob", "\n,,,\nBob") + ",,,\n",
    "trailing empty column": CLEAN.replace("\n", ",\n"),
    "trailing comma in the header": CLEAN.replace("z\n", "z,\n"),
    "trailing comma in the rows": "name,x,y,z\n" + ROWS.replace("\n", ",\n"),
    "trailing comma in one row": CLEAN.replace("4\n", "4,\n"),
    "leading empty column": "".join(f",{row}\n" for row in CLEAN.split()),
    "row names of R": CLEAN.removeprefix("name,"),
    "row names of R, spaces": SPACED.removeprefix("name "),
    "row names of R, title": "Survey\n" + CLEAN.removeprefix("name,"),
    "unnamed index": CLEAN.removeprefix("name"),
    "units": CLEAN.replace("z\n", "z\n,cm,(EUR),-\n"),
    "groups above the header": ",size,money,\n" + CLEAN,
    "footer": CLEAN + "\nSource: a survey, 2024\nn = 3\n",
    "padded footer": CLEAN + "Source: a survey,,,\n",
    "total with no name": CLEAN + ",4.25,33150,8\n",
    "mean and median": CLEAN + "Mean,1.4,11050,2.7\nMedian,1.5,1200,4\n",
    "total": CLEAN + "Total,4.25,33150,8\nMEAN,1.4,11050,2.7\n",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_clean_table(read, spelling):
    table = read(SPELLINGS[spelling])
    assert table.values.tolist() == VALUES
    assert table.feature_names == ["x", "y", "z"]
    assert table.row_names.tolist() == ["Ann", "Bob", "Cy"]


@pytest.mark.parametrize("name", ["average", "Median", "SD", "Max"])
@pytest.mark.parametrize("count", [2, 5, 30_000])
@pytest.mark.parametrize("has_total", [False, True])
def test_a_last_class_named_like_a_summary_is_data(read, name, count, has_total):
    footer = f"Total,{6 + 3.5 * count},{8 + 7 * count}\n" * has_total
    table = read("class,x,y\n" + "good,1.5,2\n" * 4 + f"{name},3.5,7\n" * count + footer)
    assert table.labels.tolist() == ["good"] * 4 + [name] * count


@pytest.mark.parametrize(
    ("spelling", "words"),
    [
        ("title", "above the table: 'Survey of 2024'"),
        ("total", "2 summary rows: 'Total' (total) and 'MEAN' (mean)"),
        ("units", "row of units"),
        ("percent", "12% is read as 12"),
        ("decimal commas", "decimal marks"),
        ("thousands commas", "thousands separators in 'y'"),
        ("trailing empty column", "Empty columns"),
    ],
)
def test_each_decision_is_noted(read, spelling, words):
    assert any(words in note for note in read(SPELLINGS[spelling]).notes)


@pytest.mark.parametrize(
    "mark", ["", "NA", "?", "n/a", "N/A", "nan", "NULL", "-", " ", "None", "."]
)
def test_missing_cells(read, mark):
    table = read(CLEAN.replace("950", mark))
    assert_array_equal(table.values[:, 1], [1200, np.nan, 31000])


def test_a_row_of_missing_cells_is_a_row(read):
    assert np.isnan(read("a,b\nNA,NA\n1,2\n3,5\nNA,NA\n").values).sum(axis=1).tolist() == [
        2,
        0,
        0,
        2,
    ]


def test_words_that_mean_missing_among_numbers_are_real_labels(read):
    table = read("a,b,dose\n1,2,None\n3,5,-\n4,4,None\n5,1,-\n2,2,\n")
    assert table.labels.tolist() == ["None", "-", "None", "-", None]


@pytest.mark.parametrize(
    "text",
    [
        "1,2,3\n4,5,6\n7,8,9\n",
        "1 2 3\n4 5 6\n7 8 9",
        "My matrix\n1;2;3\n4;5;6\n7;8;9\n",
        "1,0 2,0 3,0\n4,0 5,0 6,0\n7,0 8,0 9,0\n",
        "1,0;2,0;3,0\n4,0;5,0;6,0\n7,0;8,0;9,0\n",
    ],
)
def test_no_header(read, text):
    table = read(text)
    assert table.values.tolist() == [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
    assert table.feature_names == ["x0", "x1", "x2"]


@pytest.mark.parametrize("first", ["5.1,3.5,a", "?,3.5,a", ",3.5,a", "5,3,c", "2001,2002,a"])
def test_the_first_row_of_a_file_with_no_header_is_kept(read, first):
    rest = (
        "1990,1995,a\n1980,1999,b\n2003,2010,b\n"
        if "2001" in first
        else "4.9,3,a\n7,3.2,b\n6,3,b\n"
    )
    assert len(read(f"{first}\n{rest}").values) == 4


@pytest.mark.parametrize(
    "header",
    ["country,2019,2020,2021", "town,2021,2015,2000", ",10,25,50", "town,a,2020,2021", "k,0,1,2"],
)
def test_numbers_as_names(read, header):
    table = read(f"{header}\nA,1.5,2.5,1.1\nB,3.5,0.5,7.2\nC,8.1,2.2,0.4\n")
    assert table.feature_names == header.split(",")[1:]
    assert table.values.shape == (3, 3)


def test_wavelengths_as_names(read):
    assert read("400,410,420,430\n.1,.3,.2,.5\n.2,.2,.4,.1\n").feature_names[0] == "400"


def test_header_option_settles_it(read):
    text = "10,25,50\n1,7,3\n4,2,6\n"
    assert read(text).values.shape == (3, 3)
    assert read(text, header=True).feature_names == ["10", "25", "50"]
    assert read("2019,2020\n1,7\n4,2\n", header=False).values.shape == (3, 2)


@pytest.mark.parametrize("delimiter", [" ", ","])
def test_numpy_savetxt(read, delimiter):
    values, text = np.random.default_rng(0).normal(size=(4, 3)), io.StringIO()
    np.savetxt(text, values, delimiter=delimiter, header=delimiter.join("abc"))
    table = read(text.getvalue())
    assert table.feature_names == ["a", "b", "c"]
    assert_array_equal(table.values, values)


def test_names_with_spaces_in_aligned_columns(read):
    table = read("town       rain mm  sun h\nLe Mans    1.5      20\nSt Malo    2.5      30\n")
    assert table.feature_names == ["rain mm", "sun h"]
    assert table.row_names.tolist() == ["Le Mans", "St Malo"]


def test_quoted_cells_hold_separators_quotes_and_line_breaks(read):
    table = read('name,"a, b","c\nd"\n"Lee, A; B",1,2\n"5"" disk",3,4\n')
    assert table.feature_names == ["a, b", "c d"]
    assert table.row_names.tolist() == ["Lee, A; B", '5" disk']


def test_repeated_names(read):
    table = read("a,a,a.1,a\n1,2,3,4\n5,7,6,9\n")
    assert table.feature_names == ["a", "a.2", "a.1", "a.3"]


def test_max_is_a_name_unless_other_summaries_stand_by(read):
    assert read(CLEAN + "Max,1,2,3\n").row_names[-1] == "Max"
    assert read(CLEAN + "Max,1,2,3\nSource: us\n").row_names[-1] == "Max"
    assert read(CLEAN + "Min,0.5,950,-3\nMax,2.25,31000,7\n").row_names[-1] == "Cy"


def test_a_class_called_average_is_no_footer(read):
    assert len(read("grade,a,b\naverage,1,2\ngood,3,4\naverage,5,7\n").values) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no data"),
        ("a,b\n", "no rows"),
        ("a,b\nx,y\nz,w\n", "no numeric column.*'a' and 'b'"),
        (CLEAN.replace("950", "95o"), "Column 'y'.*row 2 has '95o'"),
        (CLEAN.replace("1200", "n.d").replace("950", "n.d") + "D,1,2,3\nE,1,4,3\n", "'n.d'"),
        ("5.1,abc,1.4\n4.9,3,1.4\n4.7,3.2,1.3\n", "'x1'.*row 1 has 'abc'"),
        ("name,x\nAnn,abc\nBob,2\nCy,3\n", "'x'.*row 1 has 'abc'"),
        ("5.1,abc\n4.9,3\n4.7,3.2\n", "'x1'.*row 1 has 'abc'"),
        (CLEAN.replace("2.25", '"2,25"'), "'2,25', which is written unlike"),
        (CLEAN.replace("1.5", "1.5%").replace("2.25", "2%"), "'0.5', which is written unlike"),
        (CLEAN.replace("1200", "1,200"), "Line 2.*5 cells"),
        (CLEAN + "Dee,8\n", "Line 5.*2 cells"),
        (CLEAN.replace(",950", ""), "Line 3.*3 cells"),
        (SPACED.replace(" 950", ""), "Line 3.*3 cells"),
        ("1,2\n3,4,5\n6,7,8\n", "Line 1.*2 cells"),
        (CLEAN.replace("Bob", '"Bob'), "Line 3 has a quote"),
        ("a,b\n1.5,2.5,u\n3.5,4.5,v\n", "2 names and the rows have 3"),
        ("sepal length petal length\n1.5 2\n3.5 4\n", "4 names and the rows have 2"),
        ('a,b\n"1,234",5\n"2,500",7\n', "'1,234'.*decimal=.*thousands="),
        ("a;b\n1,234;5\n2,500;7\n", "'1,234'.*decimal=.*thousands="),
        ("a;b\n1.234;5\n2.500;7\n", "'1.234'.*decimal=.*thousands="),
        ("a\tb\n1.234\t5\n875\t7\n", "'1.234'.*decimal=.*thousands="),
        (bytes(range(256)), "not text"),
    ],
)
def test_refusals_name_the_file_and_the_cause(read, text, message):
    with pytest.raises(ValueError, match=f"^table.csv: .*{message}"):
        read(text)


@pytest.mark.parametrize(
    ("mark", "options", "value"),
    [
        (",", {"decimal": ","}, 1.234),
        (",", {"thousands": ","}, 1234),
        (",", {"decimal": "."}, 1234),
        (".", {"thousands": "."}, 1234),
        (".", {"decimal": "."}, 1.234),
    ],
)
def test_options_settle_the_mark(read, mark, options, value):
    assert read(f"a;b\n1{mark}234;5\n2{mark}500;7\n", **options).values[0, 0] == value


@pytest.mark.parametrize(("last", "first"), [("0,5", 1234), ("0.5", 1.234)])
def test_the_last_cell_can_settle_the_mark(read, last, first):
    assert read("a;b\n" + "1.234;5\n" * 500 + f"2.500;{last}\n").values[0, 0] == first


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ["서울", "北京", "Zoë"]),
        ("utf-16", ["서울", "北京", "Zoë"]),
        ("cp949", ["서울특별시", "부산광역시", "대구광역시"]),
        ("gb18030", ["北京市", "上海市", "广州市"]),
        ("cp932", ["東京", "大阪", "さっぽろ"]),
        ("big5", ["臺北市", "高雄市", "臺中市"]),
        ("cp1251", ["Москва", "Киев", "Минск"]),
        ("cp1252", ["Köln", "München", "Düsseldorf"]),
    ],
)
def test_encodings(read, encoding, names):
    text = "name,a,b\r\n" + "".join(f"{name},{i},2.5\r\n" for i, name in enumerate(names))
    assert read(text.encode(encoding)).row_names.tolist() == names


@pytest.mark.parametrize("names", [["α", "β"], ["é", "e"], ["µm", "°C"], ["−", "±"], ["가", "b"]])
def test_utf8_with_few_letters_outside_ascii(read, names):
    text = "name,a,b\n{},1,2\n{},−3,5\n".format(*names)
    for content in (text, text.replace("−3", "-3")):
        table = read(content)
        assert (table.row_names.tolist(), table.values[1, 0]) == (names, -3)


def test_encoding_option(read):
    content = "name,a,b\nМосква,1,2\nКиев,3,4\n".encode("cp1251")
    assert read(content, encoding="cp1251").row_names.tolist() == ["Москва", "Киев"]
    for wrong in ("utf-8", "no such"):
        with pytest.raises(ValueError, match="encoding="):
            read(content, encoding=wrong)


@pytest.mark.parametrize(
    "text",
    [
        "gene,Ann,Bob,Cy\nx,1.5,2.25,0.5\ny,1200,950,31000\nz,-3,4,7\n",
        "Title\nAnn;Bob;Cy\nx;1,5;2,25;0,5\ny;1200;950;31000\nz;-3;4;7\n",
        "id,Ann,Bob,Cy\nclass,a,b,a\nx,1.5,2.25,0.5\ny,1200,950,31000\nz,-3,4,7\n",
        "class,a,b,a\nid,Ann,Bob,Cy\nx,1.5,2.25,0.5\ny,1200,950,31000\nz,-3,4,7\n",
    ],
)
def test_transpose(read, text):
    table = read(text, transpose=True)
    assert table.values.tolist() == VALUES
    assert table.feature_names == ["x", "y", "z"]
    assert table.row_names.tolist() == ["Ann", "Bob", "Cy"]
    assert table.label_name == ("class" if "class" in text else None)


@pytest.mark.parametrize(
    ("before", "middle", "after"),
    [
        ("", "", ""),
        ("Títle\n\n", "\n", "\n\n"),
        ("", ",,\n", ""),
        ("", "# checked,,\n", ""),
        ("", "", "Source: us\n"),
        ("", "", "Source: us,,\n"),
        ("", "", "Total,{},{}\n"),
        ("", "", "\nTotal,{},{}\n\nSource: us\n"),
    ],
)
def test_a_large_file_is_read_like_a_small_one(read, before, middle, after):
    values = np.random.default_rng(0).normal(size=(8000, 2))
    lines = [f"r{i},{a!r},{b!r}\n" for i, (a, b) in enumerate(values.tolist())]
    after = after.format(*values.sum(axis=0).round(2))
    table = read("".join([before, "name,a,b\n", *lines[:5000], middle, *lines[5000:], after]))
    assert_array_equal(table.values, values)
    assert table.row_names[-1] == "r7999"


@pytest.mark.parametrize(
    ("line", "message"),
    [("1.5,x,a", "row 30001 has 'x'"), ("1.5,a", "Line 30,002"), ('1.5,2,"a', "Line 30,002")],
)
def test_a_fault_deep_in_a_large_file_is_named(read, line, message):
    rows = "1.5,2.5,b\n" * 30_000
    with pytest.raises(ValueError, match=message):
        read(f"a,b,c\n{rows}{line}\n{rows[:100]}")


@pytest.mark.parametrize("late", ["9", "70000", "0.5", "nan"])
def test_small_whole_numbers_at_the_top_do_not_bind_the_rest(read, late):
    table = read("a,b\n" + "1,200\n" * 50_000 + f"3,{late}\n")
    assert_array_equal(table.values[-1], [3, float(late)])
    assert table.values.itemsize == 8


@given(
    rows=st.lists(
        st.lists(st.floats(-1e9, 1e9).filter(lambda v: v % 1), min_size=3, max_size=3),
        min_size=2,
        max_size=6,
    ),
    delimiter=st.sampled_from(",;\t| "),
    decimal=st.sampled_from(".,"),
    has_header=st.booleans(),
)
def test_floats_survive_any_dialect_exactly(rows, delimiter, decimal, has_header):
    text = io.StringIO()
    lines = [[f"{v:.17e}".replace(".", decimal) for v in row] for row in rows]
    csv.writer(text, delimiter=delimiter).writerows([["a", "b", "c"]] * has_header + lines)
    assert read_upload("any.csv", text.getvalue().encode()).values.tolist() == rows


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        (["-1", "20", "3"], [-1, 20, 3]),
        (["1", "NA", " 3"], [1, np.nan, 3]),
        (["1e3", "+.5", ""], [1000, 0.5, np.nan]),
        (["1,5", "2", "-0,25"], [1.5, 2, -0.25]),
        (["1", "2", "9" * 25], [1, 2, float("9" * 25)]),
    ],
)
def test_a_column_of_bare_numbers_is_read_at_once_to_the_same_values(read, typed, numbers):
    table = read("a\tb\n" + "".join(f"{i * i}\t{cell}\n" for i, cell in enumerate(typed, 7)))
    assert_array_equal(table.values[:, 1], numbers)
