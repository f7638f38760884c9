#include "tests/program/program.h"

#include <fmt/core.h>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>

namespace q3kiln::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// Listens on loopback, as Radiant does.
class Radiant : public Program {
protected:
    void SetUp() override {
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        auto* const any = reinterpret_cast<sockaddr*>(&address);
        socklen_t size = sizeof address;
        ASSERT_EQ(bind(listener, any, size), 0);
        ASSERT_EQ(getsockname(listener, any, &size), 0);
        connect = fmt::format("-connect 127.0.0.1:{} ", ntohs(address.sin_port));
    }
    void TearDown() override { close(listener); }

    /// All that the program sends while it compiles that map, without the frames' lengths.
    std::string heard(const std::string& map, const std::string& options = "") {
        game.add("maps/a.map", map);
        listen(listener, 1);
        run(connect + options + " maps/a.map");
        const int peer = accept(listener, nullptr, nullptr);
        std::string xml;
        for (std::uint32_t size = 0; recv(peer, &size, sizeof size, MSG_WAITALL) == sizeof size;) {
            EXPECT_LE(size, 1014U);
            std::string frame(size, '\0');
            EXPECT_EQ(recv(peer, frame.data(), size, MSG_WAITALL), size);
            xml += frame;
        }
        close(peer);
        EXPECT_THAT(xml, StartsWith(R"(<?xml version="1.0"?><q3map_feedback version="1">)"));
        return xml;
    }

    int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    std::string connect;
};

TEST_F(Radiant, HearsAWarningAndCanSelectItsBrush) {
    const std::string xml =
        heard(world(room() + box({0, 0, 0}, {8, 8, 0})) + playerStart(), "-<&" + std::string(2000, 'x'));
    EXPECT_THAT(xml, ContainsRegex("<message level=\"2\">[^<]*-&lt;&amp;x{2000}[^<]*\n</message>"));
    EXPECT_THAT(xml, ContainsRegex("<select level=\"2\">[^<]*<brush>0 6</brush></select>"));
    EXPECT_THAT(xml, ContainsRegex("<message level=\"1\">Wrote [^<]*a.bsp"));
    EXPECT_THAT(xml, Not(HasSubstr("level=\"3\"")));
}

TEST_F(Radiant, HearsAnErrorInTheMapOrInTheLine) {
    EXPECT_THAT(heard("{ \"classname"), ContainsRegex("level=\"3\">error: [^<]*a.map"));
    EXPECT_THAT(heard(litRoom(), "-samplesize many"), ContainsRegex("<message level=\"3\">error: [^<]*-samplesize"));
}

TEST_F(Radiant, HearsTheEntityThatLeaksAndThenTheLine) {
    EXPECT_THAT(
        heard(world(box({-64, -64, -16}, {64, 64, 0})) + playerStart()),
        ContainsRegex("<select level=\"2\">[^<]*<brush>1 0</brush></select>.*<message level=\"3\">[^<]*<polyline>"
                      "(<point>[-0-9. ]+</point>){2,}</polyline></message>"));
}

TEST_F(Radiant, IsNotNeeded) {
    game.add("maps/a.map", litRoom());
    expectWarning(connect + "maps/a.map", "nobody answers");
}

} // namespace
} // namespace q3kiln::test
