#include <boost/asio/write.hpp>

#include <tactus/sockets/channel.hpp>

namespace tactus::detail {
namespace {

class PlainChannel final : public Channel {
public:
    explicit PlainChannel(boost::asio::ip::tcp::socket& socket) : socket(socket) {}

    void Open(std::function<void(const std::string&)> done) override { done({}); }
    void ReadSome(boost::asio::mutable_buffer bytes, Done done) override {
        socket.async_read_some(bytes, std::move(done));
    }
    void WriteAll(boost::asio::const_buffer bytes, Done done) override {
        boost::asio::async_write(socket, bytes, std::move(done));
    }

private:
    boost::asio::ip::tcp::socket& socket;
};

}  // namespace

std::unique_ptr<Channel> MakePlainChannel(boost::asio::ip::tcp::socket& socket) {
    return std::make_unique<PlainChannel>(socket);
}

}  // namespace tactus::detail
