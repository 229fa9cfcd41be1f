#include <fmt/format.h>

#include <scenes/village/village_scene.hpp>
#include <scenes/village/wares.hpp>

namespace village {
namespace {

using namespace tactus;
using namespace scenes;

class Store : public VillageScene {
    static Rect Counter(Rect screen) { return screen.Centered(56, 19); }
    static Rect Shelf(Rect screen) { return Counter(screen).Inset(2, 4); }
    static Rect Tab(Rect screen, bool ofSelling) {
        return {Counter(screen).x + (ofSelling ? 11 : 2), Counter(screen).y + 2, 8, 1};
    }

    void Start() override { ListWares(); }

    void Update() override {
        if (PauseOnEscape()) return;
        if (Input().Pressed(Key::Tab)) return LoadScene("lobby");
        const bool clicksOtherTab =
            Input().Pressed(Key::MouseLeft) && Tab(Screen(), !selling).Contains(Input().Mouse());
        if (Input().Pressed(selling ? Key::Left : Key::Right) || clicksOtherTab) {
            selling = !selling;
            menu.selected = 0;
        } else if (const std::optional<int> picked = menu.Handle(Input(), Shelf(Screen()))) {
            const std::vector<const Item*> wares = Wares();
            if (*picked == std::ssize(wares)) return LoadScene("lobby");
            const Item& item = *wares.at(static_cast<std::size_t>(*picked));
            selling ? Sell(item) : Buy(item);
        } else {
            return;
        }
        ListWares();
    }

    [[nodiscard]] std::vector<const Item*> Wares() const {
        if (selling) return ItemsInBag(*hero);
        std::vector<const Item*> stock;
        for (const Item& item : items) {
            if (item.isForSale) stock.push_back(&item);
        }
        return stock;
    }

    void ListWares() {
        std::vector<std::string> lines;
        for (const Item* item : Wares()) {
            const std::string count = selling ? fmt::format("×{}", hero->bag.at(std::string{item->name})) : "";
            lines.push_back(fmt::format("{:14}{:6}{}\t{} gold", item->name, count, DescribeUse(*item),
                                        selling ? item->price / 2 : item->price));
        }
        FillMenu(menu, std::move(lines));
    }

    void Buy(const Item& item) {
        if (hero->gold < item.price) {
            words = fmt::format("You are {} gold short.", item.price - hero->gold);
            return;
        }
        hero->gold -= item.price;
        hero->Gain(item);
        const std::string& worn = item.use == Use::Weapon ? hero->weapon : hero->armour;
        const bool isBetter = item.use != Use::Potion && item.power > FindItem(worn)->power;
        words = isBetter ? hero->Apply(item) : "It is in your bag.";
    }

    void Sell(const Item& item) {
        hero->Lose(item);
        hero->Earn(item.price / 2, 0);
        words = fmt::format("Sold, for {} gold.", item.price / 2);
    }

    void Render(Canvas& canvas) const override {
        DrawHeroFrame(canvas, "Store",
                      {{"←→", "buy or sell"}, {"↑↓", "choose"}, {"enter", "deal"}, {"tab", "leave"}, {"esc", "pause"}});
        const Rect counter = Counter(canvas.Bounds());
        Canvas inside = DrawPanel(canvas, counter, {}, palette::gold);
        for (int x = 0; x < counter.width; ++x) {
            const Color stripe = x / 4 % 2 == 0 ? palette::red : palette::text;
            canvas.Text(counter.x + x, counter.y - 1, "▄", stripe);
            canvas.Text(counter.x + x, counter.y, x % 4 == 0 || x % 4 == 3 ? "▀" : "█", stripe);
        }
        for (const bool ofSelling : {false, true}) {
            const Rect tab = Tab(canvas.Bounds(), ofSelling);
            canvas.Text(
                tab.x, tab.y, ofSelling ? "  Sell  " : "  Buy   ",
                ofSelling == selling ? Bold({palette::night, palette::gold}) : Style{palette::muted, palette::faint});
        }
        menu.Draw(canvas, Shelf(canvas.Bounds()), widgetStyle);
        inside.Text(0, inside.Height() - 1, words, palette::green);
    }

    bool selling = false;
    Menu menu;
    std::string words = "What will it be?";
    TACTUS_STATE(Store, VillageScene, selling, menu, words)
};

}  // namespace

void AddStore(Game& game) { game.AddScene<Store>("store"); }

}  // namespace village
