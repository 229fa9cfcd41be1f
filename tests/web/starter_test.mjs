import { join } from "node:path";
import { after, test } from "node:test";

import { screenshot, shows, sites, startBrowser } from "./rig.mjs";

// A copy of the starter, which `./run web --test` has built outside the checkout.
const starter = process.env.TACTUS_STARTER;
sites.starter = join(starter, "build/web/site");
const { visit, close } = await startBrowser();
after(close);

test("the starter's game is played, and its native recording verifies", () =>
    visit("starter/", {}, async (page) => {
        await shows(page, "h1", /^catch$/);
        await page.click("#scenes button");
        await shows(page, "#play-screen", /│ +\\___\/ +│/);
        await page.keyboard.down("ArrowLeft");
        await shows(page, "#play-screen", /│\\___\/ +│/);
        await screenshot(page, "starter");
        await page.keyboard.press("q");
        await shows(page, "#ended", /The game is over/);
        await page.setInputFiles("#chooser", join(starter, "good_game.tactus"));
        await shows(page, "#verdict", /^VerifiedAll 480 frames/);
    }));
