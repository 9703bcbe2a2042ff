"""What a visitor does while the server's last reply is still on its way."""

TABLE = "a,b,kind\n" + "".join(f"{row},{row % 5},{'xy'[row % 2]}\n" for row in range(40))


def test_a_widget_that_lags_behind_does_not_undo_an_upload(lab):
    held, holding = [], False

    def relay(browser):
        server = browser.connect_to_server()
        server.on_message(lambda data: held.append((browser, data)) if holding else browser.send(data))

    lab.page.route_web_socket("**/_stcore/stream", relay)
    lab.open("/knn")
    holding = True
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
    lab.page.set_input_files(".st-key-upload input[type=file]", file)
    for _ in range(600):
        if any(b"mine" in data for _, data in held):
            break
        lab.page.wait_for_timeout(100)
    lab.slider("k").press("ArrowRight")  # its commit also carries the menu of data sets, still at Moons
    lab.page.wait_for_timeout(1500)
    while held:
        browser, data = held.pop(0)
        browser.send(data)
    holding = False
    lab.page.wait_for_url("**data=**")
    lab.page.wait_for_timeout(1000)
    assert (lab.settle().shows()["data"], lab.shows()["k"]) == ("own", 8)
    lab.pick("data", "Moons")
    lab.wait_for(data="moons")
