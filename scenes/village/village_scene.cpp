#include <fmt/format.h>

#include <scenes/game.hpp>
#include <scenes/village/village_scene.hpp>

namespace village {

using namespace tactus;

void VillageScene::Awake() {
    hero = &Services().Resolve<Hero>();
    journal = &Services().Resolve<Journal>();
    if (journal->Open(Asset(saveName), AssetSource(saveName)) && !journal->damage.empty()) {
        Emit("warning",
             fmt::format("{}:{}; it is left alone, and nothing is saved", AssetSource(saveName), journal->damage));
    }
}

Canvas VillageScene::DrawHeroFrame(Canvas& canvas, std::string_view title,
                                   std::initializer_list<scenes::KeyHint> hints) const {
    return scenes::DrawFrame(canvas, title,
                             fmt::format("{}   level {}   ♥ {}/{}   {} gold", hero->name, hero->Level(), hero->health,
                                         hero->MostHealth(), hero->gold),
                             hints);
}

int VillageScene::MonsterParam() const {
    const int monster = Param("monster", 0);
    if (monster < 0 || monster >= std::ssize(monsters)) {
        throw InputError(fmt::format("the parameter \"monster\" must be from 0 to {}", monsters.size() - 1));
    }
    return monster;
}

Rect VillageScene::Screen() const { return {0, 0, Input().ScreenSize().width, Input().ScreenSize().height}; }

}  // namespace village

void scenes::AddVillage(tactus::Game& game) {
    using namespace village;
    game.AddService<Hero>("hero");
    game.AddService<Journal>("journal");
    game.AddSaveFile(saveName);
    AddTitleAndLogin(game);
    AddLobby(game);
    AddStatus(game);
    AddStore(game);
    AddBattle(game);
    AddReward(game);
    for (const char* goal :
         {"a monster is beaten", "the hero gains a level", "the hero reaches level 3", "the village is saved"})
        game.AddGoal(goal, {"title"});
}
