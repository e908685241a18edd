"""Drawing with mouse, pen, finger and keyboard; stamps; and "Why?"."""

import json

import pytest

from lifesim.drawing import palette
from lifesim.model import simulation
from lifesim.patterns.reader import parse_pattern
from tests.helpers import as_set, naive_history
from tests.lab.driver import PHONE, Lab, link, picture

EMPTY = link("drawing", size="10x10", cells="kD")
STORAGE = "localStorage.getItem('lifesim.patterns')"
DIAGONAL = {(i, i) for i in range(1, 9)}


@pytest.fixture
def board(open_lab):
    return open_lab(EMPTY)


@pytest.fixture
def phone(open_lab):
    return open_lab(EMPTY, **PHONE)


def save_stamp(lab, name):
    lab["name"].fill(name)
    lab.press("Save stamp")


def test_a_click_toggles_one_cell_and_a_drag_paints_or_rubs_out_a_line(board):
    board.click((2, 7), (0, 9), (2, 7))
    assert board.live() == {(0, 9)}
    board.drag(board.at(1, 1), board.at(8, 8))
    assert board.live() == {(0, 9)} | DIAGONAL
    board.drag(board.at(4, 4), board.at(12, 12))
    assert board.live() == {(0, 9), (1, 1), (2, 2), (3, 3)}


def test_a_pen_paints(board):
    device = board.page.context.new_cdp_session(board.page)
    for kind, cell in [("mousePressed", 1), ("mouseMoved", 8), ("mouseReleased", 8)]:
        x, y = board.at(cell, cell)
        event = {"type": kind, "x": x, "y": y, "button": "left", "pointerType": "pen"}
        device.send("Input.dispatchMouseEvent", event)
    assert board.live() == DIAGONAL


def test_a_tap_toggles_once_even_if_it_wobbles_over_a_line(phone):
    phone.page.touchscreen.tap(*phone.at(2, 7))
    x, y = phone.at(4.45, 4)
    phone.touch([(x, y)], [(x + 5, y)])
    assert phone.live() == {(2, 7), (4, 4)}


def test_a_finger_that_has_rested_paints_a_line_and_does_not_scroll_the_page(phone):
    phone.touch([phone.at(8, 8)], [phone.at(5, 5)], [phone.at(1, 1)], rest=True)
    assert phone.live() == DIAGONAL
    assert phone.page.evaluate("scrollY") == 0


@pytest.mark.parametrize("tool", ["Draw", "Move"])
def test_a_swipe_scrolls_the_page_and_leaves_the_run_alone(open_lab, tool):
    phone = open_lab(link("blinker", size="10x10", at=3), **PHONE)
    phone.page.get_by_role("radio", name=tool).evaluate("radio => radio.click()")
    phone.touch([phone.at(1, 8)], [phone.at(4, 8)], [phone.at(8, 8)])
    phone.touch([phone.at(8, 8)], [phone.at(8, 5)], [phone.at(8, 1)])
    phone.page.wait_for_function("scrollY > 0")
    assert (phone.number("generation"), phone.number("population")) == (3, 3)


def test_two_fingers_zoom_without_drawing(phone):
    corner, (x, y) = phone.at(0, 0), phone.at(4.5, 4.5)
    phone.empty_board(100)
    phone.page.evaluate("scrollTo(0, 0)")
    phone.touch(*([(x - reach, y), (x + reach, y)] for reach in (20, 40, 80)))
    assert phone.number("population") == 0
    phone.page.touchscreen.tap(*corner)
    phone.press("Zoom out", "Zoom out")
    assert phone.live() == {(38, 38)}  # 45% of the way out, in a view 25 cells wide


def test_zoom_and_move_reach_one_cell_of_the_largest_grid(phone):
    phone.empty_board(512)
    for _ in range(6):
        phone.button("Zoom in").tap()
    phone.tool("Move")
    phone.page.evaluate("scrollTo(0, 0)")
    box = phone["grid"].bounding_box()
    cell = box["width"] / 8
    x, y = box["x"] + cell / 2, box["y"] + cell / 2
    phone.touch([(x, y)], [(x + 3 * cell, y + cell)])
    phone.page.get_by_role("radio", name="Why?").evaluate("radio => radio.click()")
    phone.page.touchscreen.tap(x, y)
    assert phone.text("why").startswith("Row 252, column 250 ")


def test_the_keyboard_draws(board):
    board["grid"].focus()
    for key in ("ArrowUp", "Space", "ArrowLeft", "ArrowLeft"):
        board.page.keyboard.press(key)
    assert board.text("cursor") == "Row 5, column 4: dead"
    board.page.keyboard.down("Shift")
    for key in ("ArrowDown", "ArrowDown"):
        board.page.keyboard.press(key)
    board.page.keyboard.up("Shift")
    assert board.live() == {(5, 4), (3, 4), (3, 5), (3, 6)}
    board.page.keyboard.press("Control+z")
    assert board.live() == {(5, 4)}


def test_an_edit_starts_a_new_run_and_undo_goes_back_to_the_old_one(open_lab):
    lab = open_lab(link("blinker", size="9x9", at=5))
    lab.wait_until("paused")
    assert lab.text("verdict") == "Period 2 from generation 0"
    upright = picture("O/O/O", 4, 3)
    lab.click((0, 0))
    assert (lab.number("generation"), lab.text("verdict")) == (0, "No repeat yet")
    assert lab.live() == upright | {(0, 0)}
    lab.press("Jump to the end")
    assert lab.text("verdict") == "Period 2 from generation 1"
    lab.press("Undo")
    assert (lab.number("generation"), lab.live()) == (5, upright)
    lab.set(generations=77)
    lab.press("Redo", "Undo", "Redo", "Reset")
    assert lab["generations"].input_value() == "77"
    assert lab.live() == upright | {(0, 0)}


def test_clearing_keeps_the_size_and_resizing_keeps_the_cells(open_lab):
    lab = open_lab(link(size="12x7"))
    lab.press("Clear board")
    assert (lab.size, lab.live()) == ((12, 7), set())
    lab.click((0, 0), (11, 6))
    lab["square"].click()
    assert "12 × 7 cells" in lab.text("notice")
    lab.set(rows=12)
    lab["square"].check()
    assert lab.live() == {(0, 3), (11, 9)}
    lab.empty_board(5)
    assert (lab.size, lab.live(), lab.text("notice")) == ((5, 5), set(), "")


def test_stamps_turn_flip_and_respect_the_edges(board):
    def stamped(cell):
        board.press("Clear board")
        board.click(cell)
        board.page.mouse.move(0, 0)
        return board.live()

    board.tool("Stamp")
    board.set(stamp="glider")
    assert stamped((3, 3)) == picture(".O./..O/OOO", 2, 2)
    board.press("Turn")
    assert stamped((3, 3)) == picture("O../O.O/OO.", 2, 2)
    board.press("Flip")
    assert stamped((3, 3)) == picture("..O/O.O/.OO", 2, 2)
    board.set(stamp="blinker")
    assert stamped((0, 0)) == {(9, 0), (0, 0), (1, 0)}
    board.set(edges="dead")
    assert stamped((0, 0)) == {(0, 0), (1, 0), (2, 0)}
    board.set(stamp="pulsar")
    assert stamped((5, 5)) == set()
    assert "13 × 13" in board.text("notice")


def test_a_saved_stamp_outlasts_the_page_in_version_1_of_the_format(board):
    name = "<b>hook</b>"
    board.click((9, 9), (0, 9), (0, 0))  # across both wrapped edges
    save_stamp(board, name)
    assert json.loads(board.page.evaluate(STORAGE)) == {
        "version": 1,
        "patterns": [{"name": name, "rle": "x = 2, y = 2\n2o$bo!\n"}],
    }
    save_stamp(board, name)
    assert "already have" in board.text("notice")
    board.page.reload()
    board = Lab(board.page)
    board.press("Clear board")
    board.tool("Stamp")
    board["stamp"].select_option(label=name)
    board.click((1, 1))
    assert board.live() == picture("OO/.O")
    board.page.once("dialog", lambda dialog: dialog.accept())
    board.press("Delete")
    assert json.loads(board.page.evaluate(STORAGE))["patterns"] == []


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (
            "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException() } })",
            "full or turned off",
        ),
        ("localStorage.setItem('lifesim.patterns', '{\"version\":2}')", "left them alone"),
    ],
    ids=["no storage", "newer format"],
)
def test_without_storage_a_stamp_lasts_for_the_visit(board, script, message):
    board.page.add_init_script(script)
    board.page.reload()
    board = Lab(board.page)
    board.click((4, 4))
    save_stamp(board, "dot")
    assert message in board.text("notice")
    board.tool("Stamp")
    board.click((1, 1))
    assert board.live() == {(4, 4), (1, 1)}
    if message == "left them alone":
        assert board.page.evaluate(STORAGE) == '{"version":2}'


def test_why_names_the_clause_under_the_runs_own_rule_and_edges(board):
    def why(x, y):
        board.page.mouse.move(*board.at(x, y))
        return board.text("why")

    board.load("x = 10, y = 10, rule = B3/S23:T10,10\n3o$3o3$5bo5$bo!")
    board.tool("Why?")
    assert why(5, 4) == (
        "Row 5, column 6 is alive and has 0 live neighbours. "
        "It dies of isolation: survival needs 2 or 3."
    )
    assert "5 live neighbours. It dies of crowding" in why(1, 1)
    assert board["why-cells"].locator(".alive").count() == 6
    assert "3 live neighbours. It survives" in why(0, 1)
    assert "3 live neighbours. It is born: birth needs 3." in why(0, 9)
    board.set(edges="dead")
    assert "1 live neighbour. It stays dead" in why(0, 9)
    board.set(rule="B16/S46")
    assert "It is born: birth needs 1 or 6." in why(0, 9)
    assert "5 live neighbours. It dies: survival needs 4 or 6." in why(1, 1)
    board.set(rule="Seeds")
    assert "this rule has no survival" in why(1, 1)
    assert board.number("population") == 8
    board.click((5, 4))
    assert why(1, 1).startswith("Row 5, column 6 ")
    board.click((5, 4))
    assert why(1, 1).startswith("Row 2, column 2 ")


def test_a_region_is_moved_turned_copied_and_deleted(open_lab):
    board = open_lab(EMPTY, permissions=["clipboard-read", "clipboard-write"])
    board.load("x = 10, y = 10, rule = B3/S23:T10,10\n3o$o4$5bo!")
    dot = {(5, 5)}
    board.tool("Select")
    board.drag(board.at(0, 0), board.at(2, 1))
    assert "3 × 2, 4 live cells" in board.text("selection")
    board.drag(board.at(1, 1), board.at(5, 6))
    assert board.live() == picture("OOO/O..", 4, 5)
    board.drag(board.at(5, 6), board.at(20, 2))
    assert board.live() == picture("OOO/O..", 7, 1) | dot
    board.press("Turn")
    assert board.live() == picture("OO/.O/.O", 7, 1) | dot
    board.press("Flip")
    assert board.live() == picture("OO/O./O.", 7, 1) | dot
    board.press("Delete")
    assert board.live() == dot
    board.press("Undo")
    board.keys("Control+c")
    board.page.wait_for_function("navigator.clipboard.readText()")
    board.keys("ControlOrMeta+v")
    assert "is the stamp" in board.text("notice")
    board.click((1, 8))
    assert board.live() == picture("OO/O./O.", 7, 1) | dot | picture("OO/O./O.", 0, 7)


def test_the_box_follows_undo_and_redo_and_a_saved_stamp_is_what_it_holds(board):
    board.load("x = 10, y = 10, rule = B3/S23:T10,10\n3o$o4$5bo!")
    board.tool("Select")
    board.drag(board.at(0, 0), board.at(2, 1))
    board.drag(board.at(1, 1), board.at(5, 6))
    for button in ("Undo", "Redo", "Undo"):
        board.press(button)
        assert "3 × 2, 4 live cells" in board.text("selection")
    board.set(name="hook")
    board.press("Save stamp", "Delete")
    assert board.live() == {(5, 5)}
    assert "3o$o!" in board.page.evaluate("localStorage['lifesim.patterns']")


def test_a_digit_takes_a_tool_and_a_letter_goes_to_the_active_one(board):
    board.load("x = 10, y = 10, rule = B3/S23:T10,10\n$3o!")
    board["grid"].focus()
    board.keys("3")
    board.drag(board.at(0, 0), board.at(2, 2))
    board.keys("t", "2", "f")
    board.click((7, 7))
    assert board.live() == picture("O/O/O", 1, 0) | picture(".O./O../OOO", 6, 6)
    board.keys("6")
    assert board.page.get_by_role("radio", name="Move").is_checked()


def saved_stamps(lab):
    patterns = json.loads(lab.page.evaluate(STORAGE))["patterns"]
    return [as_set(parse_pattern(saved["rle"].encode()).cells) for saved in patterns]


def test_a_copy_is_saved_as_the_selection_until_the_board_changes(board):
    board.load("x = 10, y = 10, rule = B3/S23:T10,10\n3o$o4$5bo!")
    board.tool("Select")
    board.drag(board.at(0, 0), board.at(2, 1))
    board.press("Copy")
    save_stamp(board, "the copy")
    board.click((5, 3))
    save_stamp(board, "the board")
    assert saved_stamps(board) == [picture("OOO/O"), board.live()]


def test_a_gun_that_nearly_fills_a_wrapped_grid_leaves_it_whole(open_lab):
    gun = picture("/".join(simulation.PATTERNS["gosper-gun"]))
    lab = open_lab(link("gosper-gun", size="40x40"))
    lab.click((0, 0), (0, 0))  # makes it a drawing
    save_stamp(lab, "gun")
    assert saved_stamps(lab) == [gun]
    lab.set(edges="plane")
    assert lab.saved() == {(x - 18, y - 4) for x, y in gun}


def test_only_cells_that_meet_across_a_wrapped_edge_are_moved(js):
    gun = picture("/".join(simulation.PATTERNS["gosper-gun"]), 2, 2)
    ship = ".O..O/O..../O...O/OOOO."
    ring = {(x, 30) for x in range(40)}
    wanted = [
        gun,
        gun | picture(ship, -1, 20),
        gun | picture(ship, 36, 20),
        picture(ship, -1, -1) | picture("OO/OO", 20, 20),
        gun | ring,
    ]
    function = """(pairs) => liveCells(module.joinAcrossEdges(
      { edges: "wrap", width: 40, height: 40 }, drawingOf(pairs).cells))"""
    on_grid = [[(x % 40, y % 40) for x, y in cells] for cells in wanted]
    results = js("engine/setup.js", function, on_grid)
    assert [set(map(tuple, cells)) for cells in results] == wanted


def test_a_menu_goes_back_to_its_value_when_a_choice_is_refused(lab):
    lab.load("o600bo!")
    lab.set(edges="wrap")
    assert "does not fit" in lab.text("notice")
    assert lab["edges"].input_value() == "plane"


def test_the_keyboard_alone_selects_moves_and_deletes(open_lab):
    lab = open_lab(link("block", size="10x10"))
    lab["grid"].focus()

    def with_shift(*keys):
        lab.page.keyboard.down("Shift")
        lab.keys(*keys)
        lab.page.keyboard.up("Shift")

    lab.keys("3")
    with_shift("ArrowLeft")
    with_shift("ArrowDown", "ArrowDown")
    assert lab.live() == picture("OO/../../OO", 4, 4)
    lab.keys("Delete")
    assert lab.live() == picture("OO", 4, 4)


def test_one_flipped_cell_runs_beside_the_original(open_lab):
    lab = open_lab(link(size="16x16", generations=6))
    start = lab.live()
    original, changed = (
        naive_history(cells, 6, size=(16, 16), wrap=True)[6] for cells in (start, start ^ {(8, 8)})
    )
    lab.tool("Flip one cell")
    lab.click((2, 2), (8, 8))
    assert "differ in 1 cell." in lab.text("comparison")
    lab.page.reload()
    lab = Lab(lab.page)
    lab.press("Jump to the end")
    shades = [palette.PAPER, palette.BORN, palette.INK, palette.DIED]
    colours = lab.colours()
    assert colours == {cell: shades[2 * (cell in original) + (cell in changed)] for cell in colours}
    assert original != changed
    assert f"differ in {len(original ^ changed)} cells" in lab.text("comparison")
    lab.press("Stop comparing", "Jump to the end")
    assert (lab.live(), lab.text("comparison")) == (original, "")


def test_a_drawing_shows_with_the_activity_map_on(board):
    board["activity"].check()
    board.click((3, 3))
    assert board.live() == {(3, 3)}
