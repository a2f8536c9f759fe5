// What the manual's samples take the reader's engine to have.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace shaderc_cook {
struct StoredProgram;
}

void log(const std::string& message);
void create_shader_module(std::span<const std::uint32_t> code);
void create_pipeline(const shaderc_cook::StoredProgram& stored);
void upload(std::uint32_t set, std::uint32_t binding, const void* data, std::size_t size);
