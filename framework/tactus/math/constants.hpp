#pragma once

// Written by tests/framework/math/derive_constants.py.

#include <array>
#include <cstdint>

#include <tactus/math/double_double.hpp>

// clang-format off
namespace tactus::detail::math {

/// pi / 2.
inline constexpr DoubleDouble quarterTurn = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

/// 64 / pi.
inline constexpr double stepsInRadian = 0x1.45f306dc9c883p+4;

/// pi / 64 as a sum. The first two times a whole number below 2^25 are exact.
inline constexpr std::array<double, 3> stepParts{{
    0x1.921fb54p-5, 0x1.10b462p-35, -0x1.cb3b399d747f2p-60,
}};

/// The bits of 1 / (2 pi). The binary point follows the first word.
inline constexpr std::array<std::uint64_t, 20> turnBits{{
    0x0000000000000000U, 0x28BE60DB9391054AU, 0x7F09D5F47D4D3770U, 0x36D8A5664F10E410U, 0x7F9458EAF7AEF158U,
    0x6DC91B8E909374B8U, 0x01924BBA82746487U, 0x3F877AC72C4A69CFU, 0xBA208D7D4BAED121U, 0x3A671C09AD17DF90U,
    0x4E64758E60D4CE7DU, 0x272117E2EF7E4A0EU, 0xC7FE25FFF7816603U, 0xFBCBC462D6829B47U, 0xDB4D9FB3C9F2C26DU,
    0xD3D18FD9A797FA8BU, 0x5D49EEB1FAF97C5EU, 0xCF41CE7DE294A4BAU, 0x9AFED7EC47E35742U, 0x1580CC11BF1EDAEAU,
}};

/// sin(j pi / 64), with 26 bits in the high part.
inline constexpr std::array<DoubleDouble, 128> sines{{
    {0, 0}, {0x1.91f65fp-5, 0x1.0dd813e6ed42fp-33}, {0x1.917a6cp-4, -0x1.eb25ea0f138c7p-31},
    {0x1.2c8107p-3, -0x1.719ec5dd9ffebp-31}, {0x1.8f8b84p-3, -0x1.cb2cfaa4da337p-30},
    {0x1.f19f978p-3, 0x1.90af8d57a4222p-30}, {0x1.294063p-2, -0x1.2a60fa574a369p-30},
    {0x1.58f9a78p-2, -0x1.2a701180f7eep-29}, {0x1.87de2a8p-2, -0x1.51569d2e59dbap-30},
    {0x1.b5d1008p-2, 0x1.e15cc02b66c59p-30}, {0x1.e2b5d38p-2, 0x1.bd8ec78362475p-36},
    {0x1.0738798p-1, 0x1.22ffed9697fafp-29}, {0x1.1c73b38p-1, 0x1.ae68c86c9774ap-29},
    {0x1.30ff8p-1, -0x1.8f47e58f7e631p-28}, {0x1.44cf328p-1, -0x1.7b7114f3fc4afp-28},
    {0x1.57d6938p-1, -0x1.b989b02eae413p-28}, {0x1.6a09e68p-1, -0x1.80c4336f74d05p-29},
    {0x1.7b5df2p-1, 0x1.3557d76f0ac85p-28}, {0x1.8bc8068p-1, 0x1.8a8ba05a743dap-28},
    {0x1.9b3e048p-1, -0x1.8f17e98771434p-34}, {0x1.a9b6628p-1, 0x1.0ea1a3033ec62p-29},
    {0x1.b728348p-1, -0x1.7348e1378d3e6p-28}, {0x1.c38b2fp-1, 0x1.80bdb0d23e9d1p-29},
    {0x1.ced7af8p-1, -0x1.e19c46879edafp-28}, {0x1.d906bdp-1, -0x1.9ae573aea067cp-30},
    {0x1.e212108p-1, -0x1.84bc8da0298eep-28}, {0x1.e9f4158p-1, -0x1.39d225a27d387p-29},
    {0x1.f0a7ef8p-1, 0x1.c9186b952c7aep-28}, {0x1.f6297dp-1, -0x1.1469faa77a357p-34},
    {0x1.fa7558p-1, -0x1.eeb5d2bd05465p-30}, {0x1.fd88dap-1, 0x1.e89292cf04139p-28},
    {0x1.ff621ep-1, 0x1.bcb6bef1d421fp-28}, {0x1p+0, 0}, {0x1.ff621ep-1, 0x1.bcb6bef1d421fp-28},
    {0x1.fd88dap-1, 0x1.e89292cf04139p-28}, {0x1.fa7558p-1, -0x1.eeb5d2bd05465p-30},
    {0x1.f6297dp-1, -0x1.1469faa77a357p-34}, {0x1.f0a7ef8p-1, 0x1.c9186b952c7aep-28},
    {0x1.e9f4158p-1, -0x1.39d225a27d387p-29}, {0x1.e212108p-1, -0x1.84bc8da0298eep-28},
    {0x1.d906bdp-1, -0x1.9ae573aea067cp-30}, {0x1.ced7af8p-1, -0x1.e19c46879edafp-28},
    {0x1.c38b2fp-1, 0x1.80bdb0d23e9d1p-29}, {0x1.b728348p-1, -0x1.7348e1378d3e6p-28},
    {0x1.a9b6628p-1, 0x1.0ea1a3033ec62p-29}, {0x1.9b3e048p-1, -0x1.8f17e98771434p-34},
    {0x1.8bc8068p-1, 0x1.8a8ba05a743dap-28}, {0x1.7b5df2p-1, 0x1.3557d76f0ac85p-28},
    {0x1.6a09e68p-1, -0x1.80c4336f74d05p-29}, {0x1.57d6938p-1, -0x1.b989b02eae413p-28},
    {0x1.44cf328p-1, -0x1.7b7114f3fc4afp-28}, {0x1.30ff8p-1, -0x1.8f47e58f7e631p-28},
    {0x1.1c73b38p-1, 0x1.ae68c86c9774ap-29}, {0x1.0738798p-1, 0x1.22ffed9697fafp-29},
    {0x1.e2b5d38p-2, 0x1.bd8ec78362475p-36}, {0x1.b5d1008p-2, 0x1.e15cc02b66c59p-30},
    {0x1.87de2a8p-2, -0x1.51569d2e59dbap-30}, {0x1.58f9a78p-2, -0x1.2a701180f7eep-29},
    {0x1.294063p-2, -0x1.2a60fa574a369p-30}, {0x1.f19f978p-3, 0x1.90af8d57a4222p-30},
    {0x1.8f8b84p-3, -0x1.cb2cfaa4da337p-30}, {0x1.2c8107p-3, -0x1.719ec5dd9ffebp-31},
    {0x1.917a6cp-4, -0x1.eb25ea0f138c7p-31}, {0x1.91f65fp-5, 0x1.0dd813e6ed42fp-33}, {0, 0},
    {-0x1.91f65fp-5, -0x1.0dd813e6ed42fp-33}, {-0x1.917a6cp-4, 0x1.eb25ea0f138c7p-31},
    {-0x1.2c8107p-3, 0x1.719ec5dd9ffebp-31}, {-0x1.8f8b84p-3, 0x1.cb2cfaa4da337p-30},
    {-0x1.f19f978p-3, -0x1.90af8d57a4222p-30}, {-0x1.294063p-2, 0x1.2a60fa574a369p-30},
    {-0x1.58f9a78p-2, 0x1.2a701180f7eep-29}, {-0x1.87de2a8p-2, 0x1.51569d2e59dbap-30},
    {-0x1.b5d1008p-2, -0x1.e15cc02b66c59p-30}, {-0x1.e2b5d38p-2, -0x1.bd8ec78362475p-36},
    {-0x1.0738798p-1, -0x1.22ffed9697fafp-29}, {-0x1.1c73b38p-1, -0x1.ae68c86c9774ap-29},
    {-0x1.30ff8p-1, 0x1.8f47e58f7e631p-28}, {-0x1.44cf328p-1, 0x1.7b7114f3fc4afp-28},
    {-0x1.57d6938p-1, 0x1.b989b02eae413p-28}, {-0x1.6a09e68p-1, 0x1.80c4336f74d05p-29},
    {-0x1.7b5df2p-1, -0x1.3557d76f0ac85p-28}, {-0x1.8bc8068p-1, -0x1.8a8ba05a743dap-28},
    {-0x1.9b3e048p-1, 0x1.8f17e98771434p-34}, {-0x1.a9b6628p-1, -0x1.0ea1a3033ec62p-29},
    {-0x1.b728348p-1, 0x1.7348e1378d3e6p-28}, {-0x1.c38b2fp-1, -0x1.80bdb0d23e9d1p-29},
    {-0x1.ced7af8p-1, 0x1.e19c46879edafp-28}, {-0x1.d906bdp-1, 0x1.9ae573aea067cp-30},
    {-0x1.e212108p-1, 0x1.84bc8da0298eep-28}, {-0x1.e9f4158p-1, 0x1.39d225a27d387p-29},
    {-0x1.f0a7ef8p-1, -0x1.c9186b952c7aep-28}, {-0x1.f6297dp-1, 0x1.1469faa77a357p-34},
    {-0x1.fa7558p-1, 0x1.eeb5d2bd05465p-30}, {-0x1.fd88dap-1, -0x1.e89292cf04139p-28},
    {-0x1.ff621ep-1, -0x1.bcb6bef1d421fp-28}, {-0x1p+0, 0}, {-0x1.ff621ep-1, -0x1.bcb6bef1d421fp-28},
    {-0x1.fd88dap-1, -0x1.e89292cf04139p-28}, {-0x1.fa7558p-1, 0x1.eeb5d2bd05465p-30},
    {-0x1.f6297dp-1, 0x1.1469faa77a357p-34}, {-0x1.f0a7ef8p-1, -0x1.c9186b952c7aep-28},
    {-0x1.e9f4158p-1, 0x1.39d225a27d387p-29}, {-0x1.e212108p-1, 0x1.84bc8da0298eep-28},
    {-0x1.d906bdp-1, 0x1.9ae573aea067cp-30}, {-0x1.ced7af8p-1, 0x1.e19c46879edafp-28},
    {-0x1.c38b2fp-1, -0x1.80bdb0d23e9d1p-29}, {-0x1.b728348p-1, 0x1.7348e1378d3e6p-28},
    {-0x1.a9b6628p-1, -0x1.0ea1a3033ec62p-29}, {-0x1.9b3e048p-1, 0x1.8f17e98771434p-34},
    {-0x1.8bc8068p-1, -0x1.8a8ba05a743dap-28}, {-0x1.7b5df2p-1, -0x1.3557d76f0ac85p-28},
    {-0x1.6a09e68p-1, 0x1.80c4336f74d05p-29}, {-0x1.57d6938p-1, 0x1.b989b02eae413p-28},
    {-0x1.44cf328p-1, 0x1.7b7114f3fc4afp-28}, {-0x1.30ff8p-1, 0x1.8f47e58f7e631p-28},
    {-0x1.1c73b38p-1, -0x1.ae68c86c9774ap-29}, {-0x1.0738798p-1, -0x1.22ffed9697fafp-29},
    {-0x1.e2b5d38p-2, -0x1.bd8ec78362475p-36}, {-0x1.b5d1008p-2, -0x1.e15cc02b66c59p-30},
    {-0x1.87de2a8p-2, 0x1.51569d2e59dbap-30}, {-0x1.58f9a78p-2, 0x1.2a701180f7eep-29},
    {-0x1.294063p-2, 0x1.2a60fa574a369p-30}, {-0x1.f19f978p-3, -0x1.90af8d57a4222p-30},
    {-0x1.8f8b84p-3, 0x1.cb2cfaa4da337p-30}, {-0x1.2c8107p-3, 0x1.719ec5dd9ffebp-31},
    {-0x1.917a6cp-4, 0x1.eb25ea0f138c7p-31}, {-0x1.91f65fp-5, -0x1.0dd813e6ed42fp-33},
}};

/// (sin r - r) / r^3, in r^2.
inline constexpr std::array<double, 3> sineSeries{{
    -0x1.5555555555555p-3, 0x1.11111110c12c9p-7, -0x1.a018a9d360e9dp-13,
}};

/// (cos r - 1) / r^2, in r^2.
inline constexpr std::array<double, 3> cosineSeries{{
    -0x1.ffffffffffffdp-2, 0x1.55555554a1935p-5, -0x1.6c153ea5eaadep-10,
}};

/// The same for a float.
inline constexpr std::array<double, 2> floatCosineSeries{{
    -0x1.fffffffee860bp-2, 0x1.555392191030bp-5,
}};

/// atan(j / 32).
inline constexpr std::array<DoubleDouble, 33> arctangents{{
    {0, 0}, {0x1.ffd55bba97625p-6, -0x1.5ec431444912cp-60}, {0x1.ff55bb72cfdeap-5, -0x1.c934d86d23f1dp-60},
    {0x1.7ee182602f10fp-4, -0x1.cfb654c0c3d98p-58}, {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
    {0x1.3d6eee8c6626cp-3, 0x1.61a3b0ce9281bp-57}, {0x1.7b97b4bce5b02p-3, 0x1.347b0b4f881cap-58},
    {0x1.b90d7529260a2p-3, 0x1.17b10d2e0e5abp-61}, {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
    {0x1.18bf5a30bf178p-2, 0x1.30ca4748b1bf9p-57}, {0x1.362773707ebccp-2, -0x1.963a544b672d8p-57},
    {0x1.530ad9951cd4ap-2, -0x1.2566480884082p-57}, {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
    {0x1.8b24d394a1b25p-2, 0x1.b6d0ba3748fa8p-56}, {0x1.a64eec3cc23fdp-2, -0x1.24dec1b50b7ffp-56},
    {0x1.c0db4c94ec9fp-2, -0x1.cc1ce70934c34p-56}, {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
    {0x1.f40dd0b541418p-2, -0x1.a3992dc382a23p-57}, {0x1.0657e94db30dp-1, -0x1.d5b495f6349e6p-56},
    {0x1.1255d9bfbd2a9p-1, -0x1.2bdaee1c0ee35p-58}, {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
    {0x1.2958e59308e31p-1, -0x1.09e73b0c6c087p-56}, {0x1.345f01cce37bbp-1, 0x1.1021137c71102p-55},
    {0x1.3f13fb89e96f4p-1, 0x1.ecf8b492644fp-56}, {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
    {0x1.538f57b89061fp-1, -0x1.1bb74abda520cp-55}, {0x1.5d58987169b18p-1, 0x1.0028e4bc5e7cap-57},
    {0x1.66d663923e087p-1, -0x1.6ea6febe8bbbap-56}, {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
    {0x1.78f6bbd5d315ep-1, 0x1.406a08980374p-55}, {0x1.819d0b7158a4dp-1, -0x1.bf76229d3b917p-56},
    {0x1.89ff5ff57f1f8p-1, -0x1.55b9a5e177a1bp-55}, {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
}};

/// (atan r - r) / r^3, in r^2.
inline constexpr std::array<double, 4> arctangentSeries{{
    -0x1.5555555555555p-2, 0x1.9999999996677p-3, -0x1.2492482ccfb24p-3, 0x1.c6ec6c8cfa1cbp-4,
}};

/// 128 / log 2.
inline constexpr double stepsInLogUnit = 0x1.71547652b82fep+7;

/// log 2 / 128. The high part times a whole number below 2^18 is exact.
inline constexpr DoubleDouble logStep = {0x1.62e42fefcp-8, -0x1.c610ca86c3899p-44};

/// 2^(j / 128).
inline constexpr std::array<DoubleDouble, 128> powersOfTwo{{
    {0x1p+0, 0}, {0x1.0163da9fb3335p+0, 0x1.b61299ab8cdb7p-54}, {0x1.02c9a3e778061p+0, -0x1.19083535b085dp-56},
    {0x1.04315e86e7f85p+0, -0x1.0a31c1977c96ep-54}, {0x1.059b0d3158574p+0, 0x1.d73e2a475b465p-55},
    {0x1.0706b29ddf6dep+0, -0x1.c91dfe2b13c27p-55}, {0x1.0874518759bc8p+0, 0x1.186be4bb284ffp-57},
    {0x1.09e3ecac6f383p+0, 0x1.1487818316136p-54}, {0x1.0b5586cf9890fp+0, 0x1.8a62e4adc610bp-54},
    {0x1.0cc922b7247f7p+0, 0x1.01edc16e24f71p-54}, {0x1.0e3ec32d3d1a2p+0, 0x1.03a1727c57b53p-59},
    {0x1.0fb66affed31bp+0, -0x1.b9bedc44ebd7bp-57}, {0x1.11301d0125b51p+0, -0x1.6c51039449b3ap-54},
    {0x1.12abdc06c31ccp+0, -0x1.1b514b36ca5c7p-58}, {0x1.1429aaea92dep+0, -0x1.32fbf9af1369ep-54},
    {0x1.15a98c8a58e51p+0, 0x1.2406ab9eeab0ap-55}, {0x1.172b83c7d517bp+0, -0x1.19041b9d78a76p-55},
    {0x1.18af9388c8deap+0, -0x1.11023d1970f6cp-54}, {0x1.1a35beb6fcb75p+0, 0x1.e5b4c7b4968e4p-55},
    {0x1.1bbe084045cd4p+0, -0x1.95386352ef607p-54}, {0x1.1d4873168b9aap+0, 0x1.e016e00a2643cp-54},
    {0x1.1ed5022fcd91dp+0, -0x1.1df98027bb78cp-54}, {0x1.2063b88628cd6p+0, 0x1.dc775814a8495p-55},
    {0x1.21f49917ddc96p+0, 0x1.2a97e9494a5eep-55}, {0x1.2387a6e756238p+0, 0x1.9b07eb6c70573p-54},
    {0x1.251ce4fb2a63fp+0, 0x1.ac155bef4f4a4p-55}, {0x1.26b4565e27cddp+0, 0x1.2bd339940e9d9p-55},
    {0x1.284dfe1f56381p+0, -0x1.a4c3a8c3f0d7ep-54}, {0x1.29e9df51fdee1p+0, 0x1.612e8afad1255p-55},
    {0x1.2b87fd0dad99p+0, -0x1.10adcd6381aa4p-59}, {0x1.2d285a6e4030bp+0, 0x1.0024754db41d5p-54},
    {0x1.2ecafa93e2f56p+0, 0x1.1ca0f45d52383p-56}, {0x1.306fe0a31b715p+0, 0x1.6f46ad23182e4p-55},
    {0x1.32170fc4cd831p+0, 0x1.a9ce78e18047cp-55}, {0x1.33c08b26416ffp+0, 0x1.32721843659a6p-54},
    {0x1.356c55f929ff1p+0, -0x1.b5cee5c4e4628p-55}, {0x1.371a7373aa9cbp+0, -0x1.63aeabf42eae2p-54},
    {0x1.38cae6d05d866p+0, -0x1.e958d3c9904bdp-54}, {0x1.3a7db34e59ff7p+0, -0x1.5e436d661f5e3p-56},
    {0x1.3c32dc313a8e5p+0, -0x1.efff8375d29c3p-54}, {0x1.3dea64c123422p+0, 0x1.ada0911f09ebcp-55},
    {0x1.3fa4504ac801cp+0, -0x1.7d023f956f9f3p-54}, {0x1.4160a21f72e2ap+0, -0x1.ef3691c309278p-58},
    {0x1.431f5d950a897p+0, -0x1.1c7dde35f7999p-55}, {0x1.44e086061892dp+0, 0x1.89b7a04ef80dp-59},
    {0x1.46a41ed1d0057p+0, 0x1.c944bd1648a76p-54}, {0x1.486a2b5c13cdp+0, 0x1.3c1a3b69062fp-56},
    {0x1.4a32af0d7d3dep+0, 0x1.9cb62f3d1be56p-54}, {0x1.4bfdad5362a27p+0, 0x1.d4397afec42e2p-56},
    {0x1.4dcb299fddd0dp+0, 0x1.8ecdbbc6a7833p-54}, {0x1.4f9b2769d2ca7p+0, -0x1.4b309d25957e3p-54},
    {0x1.516daa2cf6642p+0, -0x1.f768569bd93efp-55}, {0x1.5342b569d4f82p+0, -0x1.07abe1db13cadp-55},
    {0x1.551a4ca5d920fp+0, -0x1.d689cefede59bp-55}, {0x1.56f4736b527dap+0, 0x1.9bb2c011d93adp-54},
    {0x1.58d12d497c7fdp+0, 0x1.295e15b9a1de8p-55}, {0x1.5ab07dd485429p+0, 0x1.6324c054647adp-54},
    {0x1.5c9268a5946b7p+0, 0x1.c4b1b816986a2p-60}, {0x1.5e76f15ad2148p+0, 0x1.ba6f93080e65ep-54},
    {0x1.605e1b976dc09p+0, -0x1.3e2429b56de47p-54}, {0x1.6247eb03a5585p+0, -0x1.383c17e40b497p-54},
    {0x1.6434634ccc32p+0, -0x1.c483c759d8933p-55}, {0x1.6623882552225p+0, -0x1.bb60987591c34p-54},
    {0x1.68155d44ca973p+0, 0x1.038ae44f73e65p-57}, {0x1.6a09e667f3bcdp+0, -0x1.bdd3413b26456p-54},
    {0x1.6c012750bdabfp+0, -0x1.2895667ff0b0dp-56}, {0x1.6dfb23c651a2fp+0, -0x1.bbe3a683c88abp-57},
    {0x1.6ff7df9519484p+0, -0x1.83c0f25860ef6p-55}, {0x1.71f75e8ec5f74p+0, -0x1.16e4786887a99p-55},
    {0x1.73f9a48a58174p+0, -0x1.0a8d96c65d53cp-54}, {0x1.75feb564267c9p+0, -0x1.0245957316dd3p-54},
    {0x1.780694fde5d3fp+0, 0x1.866b80a02162dp-54}, {0x1.7a11473eb0187p+0, -0x1.41577ee04992fp-55},
    {0x1.7c1ed0130c132p+0, 0x1.f124cd1164dd6p-54}, {0x1.7e2f336cf4e62p+0, 0x1.05d02ba15797ep-56},
    {0x1.80427543e1a12p+0, -0x1.27c86626d972bp-54}, {0x1.82589994cce13p+0, -0x1.d4c1dd41532d8p-54},
    {0x1.8471a4623c7adp+0, -0x1.8d684a341cdfbp-55}, {0x1.868d99b4492edp+0, -0x1.fc6f89bd4f6bap-54},
    {0x1.88ac7d98a6699p+0, 0x1.994c2f37cb53ap-54}, {0x1.8ace5422aa0dbp+0, 0x1.6e9f156864b27p-54},
    {0x1.8cf3216b5448cp+0, -0x1.0d55e32e9e3aap-56}, {0x1.8f1ae99157736p+0, 0x1.5cc13a2e3976cp-55},
    {0x1.9145b0b91ffc6p+0, -0x1.dd6792e582524p-54}, {0x1.93737b0cdc5e5p+0, -0x1.75fc781b57ebcp-57},
    {0x1.95a44cbc8520fp+0, -0x1.64b7c96a5f039p-56}, {0x1.97d829fde4e5p+0, -0x1.d185b7c1b85d1p-54},
    {0x1.9a0f170ca07bap+0, -0x1.173bd91cee632p-54}, {0x1.9c49182a3f09p+0, 0x1.c7c46b071f2bep-56},
    {0x1.9e86319e32323p+0, 0x1.824ca78e64c6ep-56}, {0x1.a0c667b5de565p+0, -0x1.359495d1cd533p-54},
    {0x1.a309bec4a2d33p+0, 0x1.6305c7ddc36abp-54}, {0x1.a5503b23e255dp+0, -0x1.d2f6edb8d41e1p-54},
    {0x1.a799e1330b358p+0, 0x1.bcb7ecac563c7p-54}, {0x1.a9e6b5579fdbfp+0, 0x1.0fac90ef7fd31p-54},
    {0x1.ac36bbfd3f37ap+0, -0x1.f9234cae76cdp-55}, {0x1.ae89f995ad3adp+0, 0x1.7a1cd345dcc81p-54},
    {0x1.b0e07298db666p+0, -0x1.bdef54c80e425p-54}, {0x1.b33a2b84f15fbp+0, -0x1.2805e3084d708p-57},
    {0x1.b59728de5593ap+0, -0x1.c71dfbbba6de3p-54}, {0x1.b7f76f2fb5e47p+0, -0x1.5584f7e54ac3bp-56},
    {0x1.ba5b030a1064ap+0, -0x1.efcd30e54292ep-54}, {0x1.bcc1e904bc1d2p+0, 0x1.23dd07a2d9e84p-55},
    {0x1.bf2c25bd71e09p+0, -0x1.efdca3f6b9c73p-54}, {0x1.c199bdd85529cp+0, 0x1.11065895048ddp-55},
    {0x1.c40ab5fffd07ap+0, 0x1.b4537e083c60ap-54}, {0x1.c67f12e57d14bp+0, 0x1.2884dff483cadp-54},
    {0x1.c8f6d9406e7b5p+0, 0x1.1acbc48805c44p-56}, {0x1.cb720dcef9069p+0, 0x1.503cbd1e949dbp-56},
    {0x1.cdf0b555dc3fap+0, -0x1.dd83b53829d72p-55}, {0x1.d072d4a07897cp+0, -0x1.cbc3743797a9cp-54},
    {0x1.d2f87080d89f2p+0, -0x1.d487b719d8578p-54}, {0x1.d5818dcfba487p+0, 0x1.2ed02d75b3707p-55},
    {0x1.d80e316c98398p+0, -0x1.11ec18beddfe8p-54}, {0x1.da9e603db3285p+0, 0x1.c2300696db532p-54},
    {0x1.dd321f301b46p+0, 0x1.2da5778f018c3p-54}, {0x1.dfc97337b9b5fp+0, -0x1.1a5cd4f184b5cp-54},
    {0x1.e264614f5a129p+0, -0x1.7b627817a1496p-54}, {0x1.e502ee78b3ff6p+0, 0x1.39e8980a9cc8fp-55},
    {0x1.e7a51fbc74c83p+0, 0x1.2d522ca0c8de2p-54}, {0x1.ea4afa2a490dap+0, -0x1.e9c23179c2893p-54},
    {0x1.ecf482d8e67f1p+0, -0x1.c93f3b411ad8cp-54}, {0x1.efa1bee615a27p+0, 0x1.dc7f486a4b6bp-54},
    {0x1.f252b376bba97p+0, 0x1.3a1a5bf0d8e43p-54}, {0x1.f50765b6e454p+0, 0x1.9d3e12dd8a18bp-54},
    {0x1.f7bfdad9cbe14p+0, -0x1.dbb12d006350ap-54}, {0x1.fa7c1819e90d8p+0, 0x1.74853f3a5931ep-55},
    {0x1.fd3c22b8f71f1p+0, 0x1.2eb74966579e7p-57},
}};

/// (exp r - 1 - r) / r^2.
inline constexpr std::array<double, 4> exponentialSeries{{
    0x1.fffffffffff57p-2, 0x1.55555555554ddp-3, 0x1.55555acf3adcp-5, 0x1.111114fa6bddfp-7,
}};

/// log 2. The high part is a multiple of 2^-42.
inline constexpr DoubleDouble logOfTwo = {0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45};

/// About 1 / the centre of each cell, in 8 bits.
inline constexpr std::array<double, 128> cellInverses{{
    0x1.6ap+0, 0x1.68p+0, 0x1.66p+0, 0x1.64p+0, 0x1.62p+0, 0x1.6p+0, 0x1.5ep+0, 0x1.5cp+0, 0x1.5ap+0, 0x1.58p+0,
    0x1.58p+0, 0x1.56p+0, 0x1.54p+0, 0x1.52p+0, 0x1.5p+0, 0x1.4ep+0, 0x1.4cp+0, 0x1.4ap+0, 0x1.4ap+0, 0x1.48p+0,
    0x1.46p+0, 0x1.44p+0, 0x1.42p+0, 0x1.42p+0, 0x1.4p+0, 0x1.3ep+0, 0x1.3cp+0, 0x1.3cp+0, 0x1.3ap+0, 0x1.38p+0,
    0x1.36p+0, 0x1.36p+0, 0x1.34p+0, 0x1.32p+0, 0x1.3p+0, 0x1.3p+0, 0x1.2ep+0, 0x1.2cp+0, 0x1.2cp+0, 0x1.2ap+0,
    0x1.28p+0, 0x1.28p+0, 0x1.26p+0, 0x1.24p+0, 0x1.24p+0, 0x1.22p+0, 0x1.2p+0, 0x1.2p+0, 0x1.1ep+0, 0x1.1cp+0,
    0x1.1cp+0, 0x1.1ap+0, 0x1.1ap+0, 0x1.18p+0, 0x1.16p+0, 0x1.16p+0, 0x1.14p+0, 0x1.14p+0, 0x1.12p+0, 0x1.12p+0,
    0x1.1p+0, 0x1.0ep+0, 0x1.0ep+0, 0x1.0cp+0, 0x1.0cp+0, 0x1.0ap+0, 0x1.0ap+0, 0x1.08p+0, 0x1.08p+0, 0x1.06p+0,
    0x1.06p+0, 0x1.04p+0, 0x1.04p+0, 0x1.02p+0, 0x1.02p+0, 0x1p+0, 0x1.fcp-1, 0x1.f8p-1, 0x1.f4p-1, 0x1.fp-1, 0x1.ecp-1,
    0x1.eap-1, 0x1.e6p-1, 0x1.e2p-1, 0x1.dep-1, 0x1.dap-1, 0x1.d8p-1, 0x1.d4p-1, 0x1.dp-1, 0x1.cep-1, 0x1.cap-1,
    0x1.c8p-1, 0x1.c4p-1, 0x1.cp-1, 0x1.bep-1, 0x1.bap-1, 0x1.b8p-1, 0x1.b4p-1, 0x1.b2p-1, 0x1.bp-1, 0x1.acp-1,
    0x1.aap-1, 0x1.a6p-1, 0x1.a4p-1, 0x1.a2p-1, 0x1.9ep-1, 0x1.9cp-1, 0x1.9ap-1, 0x1.98p-1, 0x1.94p-1, 0x1.92p-1,
    0x1.9p-1, 0x1.8ep-1, 0x1.8ap-1, 0x1.88p-1, 0x1.86p-1, 0x1.84p-1, 0x1.82p-1, 0x1.8p-1, 0x1.7ep-1, 0x1.7ap-1,
    0x1.78p-1, 0x1.76p-1, 0x1.74p-1, 0x1.72p-1, 0x1.7p-1, 0x1.6ep-1, 0x1.6cp-1,
}};

/// -log of each of those. The high part is a multiple of 2^-42.
inline constexpr std::array<DoubleDouble, 128> cellLogs{{
    {-0x1.62c82f2b9cp-2, -0x1.e54bdbd7c8a98p-44}, {-0x1.5d1bdbf581p-2, 0x1.8d6bdc9c7c238p-44},
    {-0x1.5767717456p-2, 0x1.64ead9524d7cap-44}, {-0x1.51aad872ep-2, 0x1.f4bd8db0a7cc1p-44},
    {-0x1.4be5f95778p-2, 0x1.d7c92cd9ad824p-44}, {-0x1.4618bc21c6p-2, 0x1.3d82f484c84ccp-46},
    {-0x1.404308686ap-2, -0x1.f8ef43049f7d3p-44}, {-0x1.3a64c55694p-2, -0x1.7a71cbcd735dp-44},
    {-0x1.347dd9a988p-2, 0x1.5594dd4c58092p-45}, {-0x1.2e8e2bae12p-2, 0x1.67b1e99b72bd8p-45},
    {-0x1.2e8e2bae12p-2, 0x1.67b1e99b72bd8p-45}, {-0x1.2895a13de8p-2, -0x1.a8d7ad24c13fp-44},
    {-0x1.22941fbcf8p-2, 0x1.a6976f5eb0963p-44}, {-0x1.1c898c169ap-2, 0x1.81410e5c62affp-44},
    {-0x1.1675cababap-2, -0x1.8380e731f55c4p-44}, {-0x1.1058bf9ae5p-2, 0x1.4ab9d817d52cdp-44},
    {-0x1.0a324e2739p-2, -0x1.c6bee7ef4030ep-47}, {-0x1.0402594b4dp-2, -0x1.036b89ef42d7fp-48},
    {-0x1.0402594b4dp-2, -0x1.036b89ef42d7fp-48}, {-0x1.fb9186d5e4p-3, 0x1.d572aab993c87p-47},
    {-0x1.ef0adcbdc6p-3, 0x1.b26b79c86af24p-45}, {-0x1.e27076e2bp-3, 0x1.a342c2af0003cp-44},
    {-0x1.d5c216b4fcp-3, 0x1.1ba91bbca681bp-45}, {-0x1.d5c216b4fcp-3, 0x1.1ba91bbca681bp-45},
    {-0x1.c8ff7c79aap-3, 0x1.7794f689f8434p-45}, {-0x1.bc286742d8p-3, -0x1.9ac53f39d121cp-44},
    {-0x1.af3c94e80cp-3, 0x1.a4e633fcd9066p-52}, {-0x1.af3c94e80cp-3, 0x1.a4e633fcd9066p-52},
    {-0x1.a23bc1fe2cp-3, 0x1.539cd91dc9f0bp-44}, {-0x1.9525a9cf46p-3, 0x1.297137d9f158fp-44},
    {-0x1.87fa06520cp-3, -0x1.22120401202fcp-44}, {-0x1.87fa06520cp-3, -0x1.22120401202fcp-44},
    {-0x1.7ab890210ep-3, 0x1.bdb9072534a58p-45}, {-0x1.6d60fe719ep-3, 0x1.bc6e557134767p-44},
    {-0x1.5ff3070a7ap-3, 0x1.8586f183bebf2p-44}, {-0x1.5ff3070a7ap-3, 0x1.8586f183bebf2p-44},
    {-0x1.526e5e3a1cp-3, 0x1.790ba37fc5238p-44}, {-0x1.44d2b6ccb8p-3, 0x1.70cc16135783cp-46},
    {-0x1.44d2b6ccb8p-3, 0x1.70cc16135783cp-46}, {-0x1.371fc201e8p-3, -0x1.ee8779b2d8abcp-44},
    {-0x1.29552f82p-3, 0x1.5b967f4471dfcp-44}, {-0x1.29552f82p-3, 0x1.5b967f4471dfcp-44},
    {-0x1.1b72ad52f6p-3, -0x1.e80a41811a396p-45}, {-0x1.0d77e7cd08p-3, -0x1.cb2cd2ee2f482p-44},
    {-0x1.0d77e7cd08p-3, -0x1.cb2cd2ee2f482p-44}, {-0x1.fec9131dcp-4, 0x1.54555d1ae6607p-44},
    {-0x1.e27076e2bp-4, 0x1.a342c2af0003cp-45}, {-0x1.e27076e2bp-4, 0x1.a342c2af0003cp-45},
    {-0x1.c5e548f5bcp-4, -0x1.d0c57585fbe06p-46}, {-0x1.a926d3a4acp-4, -0x1.563650bd22a9cp-44},
    {-0x1.a926d3a4acp-4, -0x1.563650bd22a9cp-44}, {-0x1.8c345d6318p-4, -0x1.b20f5acb42a66p-44},
    {-0x1.8c345d6318p-4, -0x1.b20f5acb42a66p-44}, {-0x1.6f0d28ae58p-4, 0x1.4b4641b664613p-44},
    {-0x1.51b073f06p-4, -0x1.83f69278e686ap-44}, {-0x1.51b073f06p-4, -0x1.83f69278e686ap-44},
    {-0x1.341d7961bcp-4, -0x1.1d0929983761p-44}, {-0x1.341d7961bcp-4, -0x1.1d0929983761p-44},
    {-0x1.16536eea38p-4, 0x1.47c5e768fa309p-46}, {-0x1.16536eea38p-4, 0x1.47c5e768fa309p-46},
    {-0x1.f0a30c0118p-5, 0x1.d599e83368e91p-45}, {-0x1.b42dd71198p-5, 0x1.c827ae5d6704cp-46},
    {-0x1.b42dd71198p-5, 0x1.c827ae5d6704cp-46}, {-0x1.77458f633p-5, 0x1.181dce586af09p-44},
    {-0x1.77458f633p-5, 0x1.181dce586af09p-44}, {-0x1.39e87b9fe8p-5, -0x1.eafd480ad9015p-44},
    {-0x1.39e87b9fe8p-5, -0x1.eafd480ad9015p-44}, {-0x1.f829b0e78p-6, -0x1.980267c7e09e4p-45},
    {-0x1.f829b0e78p-6, -0x1.980267c7e09e4p-45}, {-0x1.7b91b07d6p-6, 0x1.3b955b602ace4p-44},
    {-0x1.7b91b07d6p-6, 0x1.3b955b602ace4p-44}, {-0x1.fc0a8b0fcp-7, -0x1.f1e7cf6d3a69cp-50},
    {-0x1.fc0a8b0fcp-7, -0x1.f1e7cf6d3a69cp-50}, {-0x1.fe02a6b1p-8, -0x1.9e23f0dda40e4p-46},
    {-0x1.fe02a6b1p-8, -0x1.9e23f0dda40e4p-46}, {0, 0}, {0x1.010157588p-7, 0x1.bce251998b506p-44},
    {0x1.020565893p-6, 0x1.611d27c8e8417p-44}, {0x1.8492528c9p-6, -0x1.aa0ba325a0c34p-45},
    {0x1.0415d89e78p-5, -0x1.dddc7f461c516p-44}, {0x1.466aed42ep-5, -0x1.c167375bdfd28p-45},
    {0x1.67c94f2d48p-5, 0x1.dac20827cca0cp-44}, {0x1.aaef2d0fbp-5, 0x1.0fc1a353bb42ep-45},
    {0x1.eea31c0068p-5, 0x1.c3dd83606d891p-44}, {0x1.1973bd1464p-4, 0x1.566d154f930b3p-44},
    {0x1.3bdf5a7d2p-4, -0x1.19bd0ad125895p-44}, {0x1.4d3115d208p-4, -0x1.53a2582f4e1efp-48},
    {0x1.700d30aeacp-4, 0x1.c1e8da99ded32p-49}, {0x1.9335e5d594p-4, 0x1.3115c3abd47dap-45},
    {0x1.a4e7640b1cp-4, -0x1.e42b6b94407c8p-47}, {0x1.c885801bc4p-4, 0x1.646d1c65aacd3p-45},
    {0x1.da72763844p-4, 0x1.a89401fa71733p-46}, {0x1.fe89139dbcp-4, 0x1.56594d82f7a82p-44},
    {0x1.1178e8227ep-3, 0x1.1ef78ce2d07f2p-45}, {0x1.1aa2b7e24p-3, -0x1.1ac38dde3b366p-44},
    {0x1.2d1610c868p-3, 0x1.39d6ccb81b4a1p-47}, {0x1.365fcb015ap-3, -0x1.fd3a0afb9691bp-44},
    {0x1.4913d8333cp-3, -0x1.53e43558124c4p-44}, {0x1.527e5e4a1cp-3, -0x1.4e60b8d4b411dp-44},
    {0x1.5bf406b544p-3, -0x1.27023eb68981cp-46}, {0x1.6f0128b756p-3, 0x1.577390d31ef0fp-44},
    {0x1.7898d85444p-3, 0x1.8e67be3dbaf3fp-44}, {0x1.8beafeb39p-3, -0x1.73d54aae92cd1p-47},
    {0x1.95a5adcf7p-3, 0x1.7f22858a0ff6fp-47}, {0x1.9f6c40708ap-3, -0x1.337d94bcd3f43p-44},
    {0x1.b31d8575bcp-3, 0x1.c794e562a63cbp-44}, {0x1.bd087383bep-3, -0x1.d4bc4595412b6p-45},
    {0x1.c6ffbc6fp-3, 0x1.ee138d3a69d43p-44}, {0x1.d1037f2656p-3, -0x1.84a7e75b6f6e4p-47},
    {0x1.e530effe72p-3, -0x1.fdbdbb13f7c18p-44}, {0x1.ef5ade4ddp-3, -0x1.a211565bb8e11p-51},
    {0x1.f991c6cb3cp-3, -0x1.90d04cd7cc834p-44}, {0x1.01eae5626cp-2, 0x1.a43dcfade85aep-44},
    {0x1.0c42d67616p-2, 0x1.7188b163ceae9p-45}, {0x1.1178e8227ep-2, 0x1.1ef78ce2d07f2p-44},
    {0x1.16b5ccbadp-2, -0x1.23299042d74bfp-44}, {0x1.1bf99635a7p-2, -0x1.1ac89575c2125p-44},
    {0x1.214456d0ecp-2, -0x1.caf0428b728a3p-44}, {0x1.269621134ep-2, -0x1.1b61f10522625p-44},
    {0x1.2bef07cdc9p-2, 0x1.a9cfa4a5004f4p-45}, {0x1.36b6776be1p-2, 0x1.16ecdb0f177c8p-46},
    {0x1.3c25277333p-2, 0x1.83b54b606bd5cp-46}, {0x1.419b423d5fp-2, -0x1.ce379226de3ecp-44},
    {0x1.4718dc271cp-2, 0x1.06c18fb4c14c5p-44}, {0x1.4c9e09e173p-2, -0x1.e20891b0ad8a4p-45},
    {0x1.522ae0738ap-2, 0x1.ebe708164c759p-45}, {0x1.57bf753c8dp-2, 0x1.fadedee5d40efp-46},
    {0x1.5d5bddf596p-2, -0x1.a0b2a08a465dcp-47},
}};

/// (log(1 + r) - r) / r^2.
inline constexpr std::array<double, 6> logSeries{{
    -0x1.0000000000001p-1, 0x1.555555555555ep-2, -0x1.fffffffd2e889p-3, 0x1.99999995b402ep-3, -0x1.5558b0ddd8f63p-3,
    0x1.2495c483a8a22p-3,
}};

/// The same for a float.
inline constexpr std::array<double, 3> floatLogSeries{{
    -0x1.ffffffff951ep-2, 0x1.5556ad2485cc7p-2, -0x1.00017e0303e0fp-2,
}};

/// (log(1 + r) - r + r^2 / 2) / r^3.
inline constexpr std::array<double, 7> preciseLogSeries{{
    0x1.5555555555555p-2, -0x1.0000000000008p-2, 0x1.99999999999bap-3, -0x1.55555551d380bp-3, 0x1.249249200444p-3,
    -0x1.0003223c1d7e5p-3, 0x1.c722f4c4171e9p-4,
}};

}  // namespace tactus::detail::math
// clang-format on
