#include <support/command_rig.hpp>
#include <support/refusal.hpp>

#include <tactus/sockets/site.hpp>

namespace tactus::test::sites {

using detail::HttpRequest;
using detail::ParseLink;

struct SiteRig : CommandRig {
    SiteRig() : CommandRig(Game{"none"}) {
        Save("files.txt", "index.html\r\n\r\ngame.wasm\r\n");
        Save("index.html", "page");
        Save("game.wasm", "code");
        Save("server.key", "secret");
        Save("unlisted.js", "secret");
    }

    [[nodiscard]] detail::Site MakeSite() const {
        return {[](const std::string& host) { return host == "localhost" || host == "127.0.0.1" || host == "::1"; },
                url, "."};
    }
    [[nodiscard]] int Get(const std::string& target) const {
        return MakeSite().Answer({.target = target, .host = "localhost:7460"}).status;
    }
    [[nodiscard]] int Connect(const std::string& host, const std::optional<std::string>& origin = {}) const {
        return MakeSite().Answer({.host = host, .origin = origin, .isUpgrade = true}).status;
    }

    std::optional<detail::ServerLink> url;
};

BOOST_FIXTURE_TEST_SUITE(site, SiteRig)

BOOST_AUTO_TEST_CASE(only_the_listed_files_are_served) {
    BOOST_TEST(*MakeSite().Answer({.target = "/?scene=a", .host = "localhost"}).body == "page");
    BOOST_TEST(MakeSite().Answer({.target = "/game.wasm", .host = "localhost"}).type == "application/wasm");
    for (const char* target :
         {"/server.key", "/unlisted.js", "/files.txt", "/../index.html", "/%2e%2e/x", "//index.html", "index.html", ""})
        BOOST_TEST(Get(target) == 404, target);
    BOOST_TEST(MakeSite().Answer({.method = "PUT", .host = "localhost"}).status == 405);

    for (const char* list : {"index.html\n../index.html\n", "index.html\nserver.key\n", "game.wasm\n"}) {
        Save("files.txt", list);
        CHECK_BAD_INPUT(MakeSite(), "is not the folder `site`");
    }
}

BOOST_AUTO_TEST_CASE(a_file_is_sent_compressed_if_it_can_be_and_not_again_while_it_is_the_same) {
    Save("files.txt", "index.html\ngame.wasm\ngame.wasm.gz\n");
    Save("game.wasm.gz", "less");
    HttpRequest request{.target = "/game.wasm", .host = "localhost"};
    BOOST_TEST(*MakeSite().Answer(request).body == "code");
    request.takesGzip = true;
    const detail::HttpAnswer answer = MakeSite().Answer(request);
    BOOST_TEST((*answer.body == "less" && answer.type == "application/wasm"));
    BOOST_TEST(answer.Head().ends_with("Content-Encoding: gzip\r\n\r\n"));
    request.knownTag = answer.tag;
    BOOST_TEST(MakeSite().Answer(request).status == 304);
    Save("game.wasm.gz", "more");
    BOOST_TEST(MakeSite().Answer(request).status == 200);
}

BOOST_AUTO_TEST_CASE(only_this_machine_passes_as_host_and_only_its_own_page_as_origin) {
    for (const char* host : {"localhost:7460", "LOCALHOST:80", "127.0.0.1", "[::1]:7460"})
        BOOST_TEST(Connect(host) == 101, host);
    for (const char* host :
         {"other.example:7460", "localhost.other.example", "other.example/localhost:80", "a@localhost", "", "7460"})
        BOOST_TEST(Connect(host) == 403, host);
    for (const char* origin : {"http://localhost:7460", "https://127.0.0.1:7460"})
        BOOST_TEST(Connect("localhost:7460", origin) == 101, origin);
    for (const char* origin : {"http://other.example:7460", "http://localhost:8000", "null", "", "file://"})
        BOOST_TEST(Connect("localhost:7460", origin) == 403, origin);
}

BOOST_AUTO_TEST_CASE(the_public_address_passes_too_whether_or_not_a_proxy_keeps_its_host_and_path) {
    url = ParseLink("https://games.example/tag");
    for (const char* host : {"games.example", "127.0.0.1:7460"})
        BOOST_TEST(Connect(host, "https://games.example") == 101);
    BOOST_TEST(Connect("games.example", "http://games.example") == 403);
    BOOST_TEST(Get("/tag/game.wasm") == 200);
    BOOST_TEST(Get("/game.wasm") == 200);
}

BOOST_AUTO_TEST_CASE(a_link_is_read_as_it_was_written_and_as_people_paste_it) {
    const std::string key(64, 'f');
    const std::string link = detail::ServerLink{{"::1", 443}, true, "/tag/", "a token & more #=", key}.ToText();
    BOOST_TEST(link == "https://[::1]/tag/#token=a%20token%20%26%20more%20%23%3D&key=" + key);
    for (const std::string& text : {link, " <" + link + ">\n", "<" + link, link + ".", "(" + link + "),",
                                    link.substr(0, 80) + " \r\n" + link.substr(80)})
        BOOST_TEST(ParseLink(text).ToText() == link);
    CHECK_BAD_INPUT(ParseLink(link.substr(0, 80)), "the link was cut");
    BOOST_TEST(ParseLink("7461").ToText() == "http://127.0.0.1:7461/#join");
    BOOST_TEST(ParseLink("games.example").ToText() == "https://games.example:7460/#join");
    CHECK_BAD_INPUT(ParseLink("ftp://games.example/#token=secret"), "\"ftp://games.example/\" does not");
    CHECK_BAD_INPUT(ParseLink("http://games.example/#token=secret&key=" + key), "must begin with https://");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace tactus::test::sites
