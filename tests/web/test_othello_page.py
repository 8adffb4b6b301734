"""Othello in real browsers."""

from pages import press
from playwright.sync_api import expect

from puzzlebench.models.families.othello import OthelloPosition

# Black has no move after b8, and then wipes white out.
WITH_A_PASS = "e6 d6 c6 f6 c4 c5 g7 c7 c8 d7 e8 b7 a8 d8 e7 b8 pass f8 g8"
MARKUP, SQL = "<img src=x onerror=alert(1)>", "'; DROP TABLE games; --"
# Drawing is most of what these tests cost.
PHONE = {"viewport": {"width": 360, "height": 640}, "device_scale_factor": 0.25}
CALM = {"reduced_motion": "reduce", **PHONE}
# Truthy once the page waits for a move of ours, or the game is over.
TURN = """() => {
    const has = (selector) => document.querySelector(selector);
    if (has("#event").textContent.includes("Neither")) return "over";
    if (document.querySelectorAll("#moves li").length <= (window.played ?? 0)) return false;
    if (!has(".legal") || has("#about-scores").textContent === "Solving…") return false;
    return has(".legal .mark:not(:empty)") ? "scored" : "plain";
}"""


def sees(page, selector, text):
    page.locator(selector, has_text=text).wait_for()


def play(page, square):
    page.click(f".legal[data-square={square}]", force=True)
    sees(page, "#moves", square)  # until then, the marks may be those of the position before


def start(page, name, *choices):
    page.get_by_label("Your name").fill(name)
    for choice in choices:
        page.get_by_label(choice).check()
    page.get_by_label("Your name").press("Enter")


def invitation(host, name):
    start(host, name, "A friend")
    sees(host, "#headline", "Waiting for an opponent")
    sees(host, "p", "any tab or browser")
    return host.input_value("#link")


def test_two_browsers_play_a_game_with_a_pass_and_the_ranking_outlives_the_server(visit, server):
    black = visit("/othello", **CALM)
    link = invitation(black, MARKUP)
    white = visit(link, **PHONE)
    start(white, SQL)
    sees(black, "#headline", "Your move")
    expect(black.locator(".legal")).to_have_count(4)
    sees(white, "#headline", "to move")
    expect(white.locator(".legal")).to_have_count(0)
    white.click("[data-square=e6]")
    sees(white, "#problem", "It is black's turn.")
    black.click("[data-square=a1]")
    sees(black, "#problem", "illegal: black would flip no disc")

    for ply, move in enumerate(WITH_A_PASS.split()):
        if move == "pass":
            sees(black, "#event", "You have no legal move, and pass.")
            sees(white, "#event", f"{MARKUP} has no legal move, and passes.")
        else:
            play(white if ply % 2 else black, move)
    sees(black, "#headline", "You win 22–0")
    sees(white, "#headline", f"{MARKUP} wins 22–0")
    sees(white, "#event", "The game is in the ranking.")
    sees(white, "#event", "the 42 empty squares, for a lead of 64")
    for page in black, white:
        expect(page.locator("[data-disc=black]")).to_have_count(22)
        expect(page.locator("#moves li")).to_have_count(19)
        expect(page.locator(".player bdi")).to_have_text([MARKUP, SQL])
        expect(page.locator("main img")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        page.goto("about:blank")

    server.restart()
    black.goto("/othello")
    black.wait_for_selector("#ranking table")
    for name, figures in (MARKUP, ["1", "1", "0", "0", "100%"]), (SQL, ["1", "0", "0", "1", "0%"]):
        row = black.locator("#ranking tr", has_text=name)
        expect(row.locator(".name")).to_have_text(name)
        expect(row.locator(".number")).to_have_text(figures)
    expect(black.locator("main img")).to_have_count(0)
    white.goto(link)
    sees(white, ".farewell", "the server was restarted")


def test_two_tabs_keep_their_seats_through_a_reload_a_drop_and_a_closed_tab(visit):
    black = visit("/othello", **CALM)
    link = invitation(black, "Ada")
    white = black.context.new_page()
    white.on("pageerror", lambda error: visit.errors.append(str(error)))
    white.add_init_script(
        "WebSocket = class extends WebSocket { constructor(to) { window.line = super(to) } }"
    )
    white.goto(link)
    start(white, "Grace")
    play(black, "f5")
    black.reload()
    sees(black, "[data-colour=black]", "you")

    sees(white, "#moves", "f5")
    white.evaluate("(window.dropped = line).close()")
    white.wait_for_function("() => line !== dropped && !document.querySelector('.offline')")
    play(white, "d6")
    play(black, "c3")
    white.close()
    sees(black, "[data-colour=white]", "away")
    sees(black, "#absent", "Grace has left the room.")
    black.get_by_role("link", name="Leave").click()
    press(black, "Keep playing")

    again = black.context.new_page()
    again.goto(link)
    sees(again, "#headline", "Grace to move")
    press(again, "Go on as Grace")
    sees(again, "#headline", "Your move")
    press(again, "Resign")
    press(again, "Yes, resign")
    sees(black, "#event", "Grace resigned. The game is in the ranking.")
    press(black, "Rematch")
    sees(again, "#event", "Ada offered a rematch.")
    black.goto("about:blank")
    sees(again, "#absent", "Ada has left the room.")
    expect(again.locator("#event")).not_to_contain_text("rematch")
    black.goto(link)
    press(black, "Rematch")
    press(again, "Accept the rematch")
    sees(black, "#event", "You play white.")


def test_a_busy_database_loses_no_game_and_a_name_is_one_in_any_case(visit, server):
    ann = visit("/othello", **CALM)
    other = visit(invitation(ann, "Ann"), **CALM)
    start(other, "ann")
    sees(other, "#problem", "The other player has that name")
    start(other, "Bob")
    with server.database_locked():
        press(other, "Resign")
        press(other, "Yes, resign")
        sees(ann, "#warning", "not saved yet")
        expect(ann.locator("#event")).to_have_text("Bob resigned.")
    sees(ann, "#event", "The game is in the ranking.")
    expect(ann.locator("#warning")).to_be_hidden()

    other.goto("/othello")
    start(other, "ann")
    press(other, "Resign")
    press(other, "Yes, resign")
    sees(other, "#event", "The game is in the ranking.")
    other.get_by_role("link", name="New game").click()
    expect(other.locator("#ranking tr", has_text="ann").locator(".name, .number")).to_have_text(
        ["Ann", "2", "1", "0", "1", "50%"]
    )


def test_a_click_while_the_computer_thinks_is_not_played(visit):
    page, sent = visit("/othello", **PHONE), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda text: sent.append(text)))
    page.clock.install(time=0)
    start(page, "Ada", "Easy")
    sees(page, "#headline", "Your move")
    page.clock.pause_at(3600)  # which holds back the computer's reply
    play(page, "f5")
    sees(page, "#headline", "The computer is thinking")
    for square in "c3", "d3", "e3", "f3":
        page.click(f"[data-square={square}]", force=True)
    page.clock.resume()
    sees(page, "#event", "The computer played")
    expect(page.locator("#moves li")).to_have_count(2)
    assert sum('"move"' in text for text in sent) == 1

    page.get_by_role("link", name="Leave").click()
    press(page, "Yes, leave")
    page.get_by_role("link", name="Go back to your unfinished game").click()
    sees(page, "#event", "The computer played")


def test_a_game_against_the_computer_by_keyboard_with_exact_scores(visit):
    page = visit("/othello", **CALM)
    start(page, "computer", "Easy", "White")
    sees(page, "[role=alert]", "That is the computer's name")
    start(page, "Alan")
    sees(page, "#headline", "Your move")
    after = OthelloPosition.start().play(page.get_attribute(".last", "data-square"))
    reply = after.move_name(after.legal_moves()[-1])
    page.keyboard.type(reply + " ")
    sees(page, "#moves", reply)
    page.get_by_role("switch").check()
    page.locator("[role=gridcell][tabindex='0']").focus()

    scored = 0
    while (turn := page.wait_for_function(TURN, polling=50).json_value()) != "over":
        scored += turn == "scored"
        page.evaluate("window.played = document.querySelectorAll('#moves li').length")
        page.keyboard.type("n\n")
    assert ("You consulted" in page.text_content("#consulted")) == bool(scored)
    sees(page, "#event", "The game is in the ranking.")
    page.get_by_role("link", name="New game").click()
    sees(page, "#ranking tr:has(.level)", "Computer easy")
